#include "locate/Suspects.h"

#include "git/Patch.h"
#include "locate/Clues.h"
#include "locate/signals/Signals.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace culprit {
namespace {

constexpr size_t longestMessage = 2000;

double saturate(double value, double half) { return value / (half + value); }

bool isCode(const std::string &path) {
  return !isInTestFolder(path) && !isDocumentation(path) && !contains(path, "unittests/") &&
         !contains(path, "utils/gn/") && !path.starts_with("utils/bazel/") && path[0] != '.';
}

/// Best first. That a file is large, and so changes often, says nothing against a commit that
/// changes it, since innocent commits do so just as often.
std::vector<ImplementationFile> filesTiedTo(const Subject &subject, Mapper &mapper) {
  constexpr size_t filesThatCount = 200;
  std::vector<ImplementationFile> files;
  for (const auto &[path, evidence] : mapper.evidenceFor(subject)) {
    ImplementationFile &file = files.emplace_back(ImplementationFile{path});
    for (const ScoredSignal &one : evidence)
      file.score += one.signal->apply == favourLarge ? 0 : one.score();
  }
  std::ranges::stable_sort(files, std::greater(), &ImplementationFile::score);
  files.resize(std::min(files.size(), filesThatCount));
  return files;
}

class ClueReader {
public:
  ClueReader(const Subject &subject, const CommitRange &range, const Tree &tree, const Rules &rules,
             Mapper &mapper)
      : subject(subject), range(range), tree(tree), index(*mapper.indexFor(subject)),
        mapping{subject, rules, &tree, &index, subject.test.backends(rules)},
        llvmProject(tree.isLlvmProject()) {
    const std::vector<ImplementationFile> shown = mapper.map(subject, implementationFilesShown);
    for (const ImplementationFile &file : filesTiedTo(subject, mapper)) {
      // A reason cites a file by its place in the report's list, or else 0.
      const auto listed = std::ranges::find(shown, file.path, &ImplementationFile::path);
      implementation[file.path] = {listed == shown.end() ? 0 : listed - shown.begin() + 1,
                                   file.score};
      bestScore = std::max(bestScore, file.score);
    }
    for (const auto &[word, weight] : vocabularyOf(subject))
      if (const double value = weight * index.rarity(word); value > 0)
        names[termOf(Role::Mention, word)] = {value, word};
    if (!subject.test.text.empty())
      testNames = range.namesOf(subject.test.path);
    changes.resize(range.size() + 1);
    for (size_t position = range.size(); position > 0; --position)
      changes[position] = followRenames(position);
  }

  /// The clues that need no file's content.
  CommitClues readPaths(size_t position) const {
    CommitClues clues;
    size_t code = 0;
    size_t related = 0;
    std::pair<size_t, double> best = {0, 0};
    std::string bestPath;
    for (const FileChange &change : changes[position]) {
      const auto found = implementation.find(change.path);
      if (found != implementation.end() && found->second.second > best.second) {
        best = found->second;
        bestPath = change.path;
      }
      if (found != implementation.end() || isCode(change.path)) {
        ++code;
        related += found != implementation.end() || isRelated(change.path) ? 1 : 0;
      }
    }
    clues.values[Size] = saturate(static_cast<double>(related), 3);
    if (!bestPath.empty()) {
      clues.values[TouchesImplementation] = best.second / bestScore;
      if (best.second * 3 > bestScore)
        clues.reasons.push_back(
            best.first == 0
                ? fmt::format("it changes {}, which the test may use", baseName(bestPath))
                : fmt::format("it changes {} (implementation file {})", baseName(bestPath),
                              best.first));
    }
    readTestChanges(position, clues);
    if (clues.values[TouchesTest] == 0 && related == 0) {
      clues.values[code == 0 ? ChangesNoCode : ChangesOtherCode] = 1;
      clues.reasons.emplace_back(code == 0 ? "it changes only other tests or documentation"
                                           : "it changes only code that these tools do not use");
    }
    readMessage(range[position], clues);
    return clues;
  }

  std::vector<FileChange> sourcesWorthReading(size_t position) const {
    constexpr size_t mostFiles = 12;
    std::vector<FileChange> files;
    for (const FileChange &change : changes[position])
      if (isSourceFile(change.path) && isCode(change.path) && isRelated(change.path))
        files.push_back(change);
    std::ranges::stable_partition(
        files, [&](const FileChange &change) { return implementation.contains(change.path); });
    files.resize(std::min(files.size(), mostFiles));
    return files;
  }

  /// Returns the patch's words, which say something only beside those of the other commits.
  Stems readPatch(const std::vector<FileChange> &files, CommitClues &clues) const {
    std::set<Term> touched;
    Stems stems;
    for (const FileChange &change : files) {
      const std::string patch = unifiedDiff(textOf(change.before), textOf(change.after), 0);
      addStems(stems, patch);
      for (const Term term : termsOfSource(patch))
        if (names.contains(term))
          touched.insert(term);
    }
    const auto [strength, word] = strengthOf(touched);
    clues.values[SharesNames] = saturate(strength, 1);
    if (strength > 0.3 && !word.empty())
      clues.reasons.push_back(fmt::format("it adds or removes '{}'", word));
    return stems;
  }

private:
  /// The commit's changes, in which an implementation file's move is only the edit that came with
  /// it. Its old name then counts as implementation for the commits before.
  std::vector<FileChange> followRenames(size_t position) {
    std::vector<FileChange> files = range.changes(position);
    const auto arrives = [&](const FileChange &file) {
      return file.before.id.empty() && implementation.contains(file.path);
    };
    if (std::ranges::none_of(files, arrives) ||
        std::ranges::none_of(files, [](const FileChange &file) { return file.after.id.empty(); }))
      return files;
    for (const auto &[from, to] :
         renamesBetween(tree.repository, range[position - 1].id, range[position].id)) {
      const auto left = std::ranges::find(files, from, &FileChange::path);
      const auto came = std::ranges::find(files, to, &FileChange::path);
      if (left == files.end() || came == files.end() || !arrives(*came))
        continue;
      implementation.emplace(from, implementation.at(to));
      came->before = left->before;
      files.erase(left);
    }
    std::erase_if(files, [](const FileChange &file) { return file.before.id == file.after.id; });
    return files;
  }

  bool isRelated(const std::string &path) const {
    const Project *project = llvmProject ? mapping.rules.projectOf(path) : nullptr;
    const Project *own = mapping.rules.projectOf(subject.test.path);
    if (project != nullptr && own != nullptr && project != own && project->builtBy != "always" &&
        !isIn(project->name, own->needs))
      return false;
    return !mapping.isForOtherBackend(path);
  }

  std::string textOf(const TreeEntry &entry) const {
    return entry.id.empty() || entry.isSubmodule() || !tree.repository.has(entry.id)
               ? ""
               : tree.repository.blob(entry.id);
  }

  std::pair<double, std::string> strengthOf(const std::set<Term> &terms) const {
    double squares = 0;
    std::pair<double, std::string> best;
    for (const Term term : terms) {
      const auto &name = names.at(term);
      squares += name.first * name.first;
      if (isDistinctive(name.second))
        best = std::max(best, name);
    }
    return {std::sqrt(squares), best.second};
  }

  void readTestChanges(size_t position, CommitClues &clues) const {
    if (testNames.empty() || subject.pinned)
      return;
    const auto &failure = subject.failure;
    const bool checksElsewhere = failure && failure->kind == FailureKind::FileCheck &&
                                 !failure->file.empty() && failure->file != subject.test.path;
    const std::string &checks = checksElsewhere ? failure->file : testNames[position];
    if (!range.touches(position, testNames[position]) && !range.touches(position, checks))
      return;
    clues.values[TouchesTest] = 1;
    // FileCheck squeezes the spaces of the lines that it quotes.
    const auto copies = [&](size_t at, const std::string &path) {
      const std::string text = tree.repository.read(range[at].id, path).value_or("");
      const Strings wanted = split(failure->expected, " \t");
      return std::ranges::count_if(splitLines(text), [&](std::string_view line) {
        return contains(line, wanted.back()) && split(line, " \t") == wanted;
      });
    };
    const bool wrote = failure && !trim(failure->expected).empty() &&
                       copies(position, checks) >
                           copies(position - 1, checksElsewhere ? checks : testNames[position - 1]);
    clues.values[WroteFailingLine] = wrote ? 1 : 0;
    clues.reasons.emplace_back(wrote ? "it wrote the failing CHECK line" : "it changes the test");
  }

  void readMessage(const GitCommit &commit, CommitClues &clues) const {
    static const Regex noChange(R"(\bNFCI?\b|[Nn]o functional(?:ity)? change)");
    clues.values[ClaimsNoChange] = noChange.matches(commit.message) ? 1 : 0;
    Vocabulary said;
    addWords(said, replaceAll(commit.message.substr(0, longestMessage), "\n", " "), 1);
    std::set<Term> shared;
    for (const auto &entry : said)
      if (const Term term = termOf(Role::Mention, entry.first); names.contains(term))
        shared.insert(term);
    const Strings subjectWords = wordsOfName(commit.subject);
    double fromName = 0;
    for (const std::string &word :
         wordsOfName(subject.test.path.substr(0, subject.test.path.rfind('.'))))
      if (word.size() > 2 && word != "test" && word != "llvm" && isIn(word, subjectWords))
        fromName += 0.4;
    clues.values[MessageMatches] = saturate(strengthOf(shared).first + fromName, 1);
  }

  const Subject &subject;
  const CommitRange &range;
  const Tree &tree;
  const SourceIndex &index;
  Mapping mapping;
  bool llvmProject;
  /// Each file's rank and score.
  std::map<std::string, std::pair<size_t, double>> implementation;
  double bestScore = 0;
  std::map<Term, std::pair<double, std::string>> names;
  Strings testNames;
  /// By position.
  std::vector<std::vector<FileChange>> changes;
};

void compareWords(const Subject &subject, const CommitRange &range,
                  const std::vector<Stems> &patches, std::vector<CommitClues> &clues) {
  const auto compare = [&](Clue clue, const Stems &wanted, const std::vector<Stems> &texts) {
    const std::vector<double> overlaps = wordOverlaps(wanted, texts);
    const double mean =
        std::accumulate(overlaps.begin(), overlaps.end(), 0.0) / static_cast<double>(clues.size());
    for (size_t at = 0; at < clues.size(); ++at)
      clues[at].values[clue] = overlaps[at] - (clue == SharesWords ? 0 : mean);
  };
  Stems wanted;
  // Lighter words come from around the failure, not from the failure itself.
  for (const auto &[word, weight] : vocabularyOf(subject))
    if (weight >= 1)
      addStems(wanted, word);
  if (subject.failure)
    addStems(wanted, subject.failure->expected + " " + subject.failure->actual);
  compare(SharesWords, wanted, patches);
  for (CommitClues &commit : clues)
    if (commit.values[SharesWords] > 0.25)
      commit.reasons.emplace_back("its patch uses the failure's words");

  std::vector<Stems> messages(clues.size());
  for (size_t at = 0; at < clues.size(); ++at)
    addStems(messages[at], range[at + 1].message.substr(0, longestMessage));
  addStems(wanted, subject.test.path + " " + linesAroundFailure(subject));
  compare(MessageLikeFailure, wanted, messages);
  addStems(wanted, subject.test.text);
  compare(PatchLikeTest, wanted, patches);
}

} // namespace

std::vector<CommitClues> gatherClues(const Subject &subject, const CommitRange &range,
                                     const Tree &tree, const Rules &rules, Mapper &mapper) {
  const ClueReader reader(subject, range, tree, rules, mapper);
  std::vector<CommitClues> clues;
  for (size_t position = 1; position <= range.size(); ++position)
    clues.push_back(reader.readPaths(position));

  // Patches are slow to read, so a long range reads only those of its likeliest commits.
  constexpr size_t mostPatches = 150;
  const std::vector<Suspect> byPaths = weighSuspects(clues, range);
  std::vector<size_t> order(clues.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(),
                           [&](size_t at) { return byPaths[at].probability; });
  order.resize(std::min(order.size(), mostPatches));
  Strings blobs;
  for (const size_t at : order)
    for (const FileChange &change : reader.sourcesWorthReading(at + 1))
      append(blobs, {change.before.id, change.after.id});
  tree.repository.prefetch(blobs);
  std::vector<Stems> patches(clues.size());
  for (const size_t at : order)
    patches[at] = reader.readPatch(reader.sourcesWorthReading(at + 1), clues[at]);
  compareWords(subject, range, patches, clues);
  return clues;
}

} // namespace culprit
