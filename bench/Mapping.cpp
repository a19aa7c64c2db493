// usage: mapping-bench CHECKOUT SINCE UNTIL PAIRS [PAIRS-FILE]
// SINCE and UNTIL are dates, as in 2019-01-01. CHECKOUT has llvm-project's layout, which
// nest_history.sh gives to an older history.
//
// Measures mapping on a real history. A commit that edits an existing test and one to three source
// files is a labelled pair. The mapper sees only the parent commit, and is right where it lists one
// of those files. Each pair is mapped from the test alone, with the failure that a log would show,
// as ImpliedFailure.h works it out, and with the failures of the commit's other tests too.
// PAIRS-FILE gets the evidence of the first two, for fit-mapping.

#include "ImpliedFailure.h"
#include "locate/Mapper.h"

#include <fmt/format.h>

#include <fstream>
#include <numeric>
#include <random>

using namespace culprit;

namespace {

struct Pair {
  std::string parent;
  LitTest test;
  Strings sources;
  std::optional<Failure> failure;
  /// The test's new text, where that is the one that fails.
  std::optional<LitTest> newTest;
  /// A few other tests of the commit that fail in the same run.
  std::vector<Subject> others;
};

void addFailure(Pair &pair, LitTest after) {
  pair.failure = failureOnNewCode(pair.test, after);
  if (pair.failure)
    return;
  pair.failure = failureOnOldCode(pair.test, after);
  if (pair.failure)
    pair.newTest = std::move(after);
}

void addOtherFailures(Pair &pair, const std::vector<FileChange> &tests,
                      const Repository &repository) {
  constexpr size_t most = 8;
  for (const FileChange &test : tests) {
    if (!pair.failure || test.path == pair.test.path || pair.others.size() == most ||
        !repository.has(test.after.id))
      continue;
    const LitTest before = LitTest::parse(test.path, repository.blob(test.before.id));
    const LitTest after = LitTest::parse(test.path, repository.blob(test.after.id));
    if (const auto failure =
            pair.newTest ? failureOnOldCode(before, after) : failureOnNewCode(before, after))
      pair.others.push_back(subjectOf(*failure, pair.newTest ? after : before));
  }
}

std::optional<Pair> pairIn(const Repository &repository, const GitCommit &commit) {
  constexpr size_t mostSources = 3;
  // History has the answer to a commit that undoes or repeats another.
  static const Regex repeat("(?i)revert|re-?(land|appl|commit|submit)");
  if (commit.parents.empty() || repeat.matches(commit.subject))
    return std::nullopt;
  Pair pair = {commit.parents[0]};
  std::vector<FileChange> tests;
  size_t sources = 0;
  for (const FileChange &change : repository.changes(pair.parent, commit.id)) {
    if (isInTestFolder(change.path)) {
      if (change.isEdit() && repository.has(change.before.id))
        tests.push_back(change);
    } else if (isSourceFile(change.path) && !contains(change.path, "unittests/")) {
      ++sources;
      if (change.isEdit())
        pair.sources.push_back(change.path);
    }
  }
  if (pair.sources.empty() || sources > mostSources)
    return std::nullopt;
  std::ranges::shuffle(tests, std::mt19937(commit.time));
  for (const FileChange &test : tests)
    if (pair.test = LitTest::parse(test.path, repository.blob(test.before.id));
        !pair.test.runLines.empty()) {
      if (repository.has(test.after.id))
        addFailure(pair, LitTest::parse(test.path, repository.blob(test.after.id)));
      addOtherFailures(pair, tests, repository);
      return pair;
    }
  return std::nullopt;
}

/// A seeded sample, oldest first, so that the index changes little from one to the next.
std::map<size_t, Pair> samplePairs(const Repository &repository, const Strings &arguments) {
  const std::string midnight = " 00:00:00 +0000";
  const Strings history = split(repository.git({"rev-list", "--first-parent", "--reverse",
                                                "--since=" + arguments[1] + midnight,
                                                "--until=" + arguments[2] + midnight, "HEAD"}),
                                "\n");
  std::vector<size_t> order(history.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::shuffle(order, std::mt19937(1));
  std::map<size_t, Pair> pairs;
  for (auto at = order.begin(); at != order.end() && pairs.size() < std::stoul(arguments[3]); ++at)
    if (auto pair = pairIn(repository, repository.commit(history[*at])))
      pairs[*at] = std::move(*pair);
  return pairs;
}

struct Tally {
  double pairs = 0;
  double first = 0;
  double firstFive = 0;
  double listed = 0;

  void add(const std::vector<ImplementationFile> &files, const Strings &sources) {
    const auto right =
        std::ranges::find_if(files, [&](const auto &file) { return isIn(file.path, sources); });
    ++pairs;
    first += right != files.end() && right == files.begin() ? 1 : 0;
    firstFive += right != files.end() && right - files.begin() < 5 ? 1 : 0;
    listed += static_cast<double>(files.size());
  }
};

EvidenceByFile withoutHistory(EvidenceByFile evidence) {
  for (auto &[path, found] : evidence)
    std::erase_if(found,
                  [](const ScoredSignal &one) { return one.signal->basis == Basis::History; });
  return evidence;
}

/// A line for the pair, then one for each of the likeliest files: whether it was changed, whether
/// it has a reason, its path, and the strength of each signal.
void writePair(std::ostream &out, const Pair &pair, const Failure &failure,
               const EvidenceByFile &evidence) {
  constexpr size_t filesWritten = 120;
  out << fmt::format("# {} {} {} | {} | {} | {}\n", pair.parent, pair.test.path,
                     join(pair.sources, " "), failure.line, failure.expected, failure.actual);
  std::vector<std::pair<double, std::string>> lines;
  for (const auto &[path, found] : evidence) {
    std::vector<double> strengths(allSignals().size());
    double score = 0;
    bool hasReason = false;
    for (const ScoredSignal &one : found) {
      strengths[one.signal - allSignals().data()] += one.strength;
      score += one.score();
      hasReason |= !one.why.empty();
    }
    std::string &line =
        lines
            .emplace_back(-score,
                          fmt::format("{:d} {:d} {}", isIn(path, pair.sources), hasReason, path))
            .second;
    for (const double strength : strengths)
      line += strength == 0 ? " 0" : fmt::format(" {:.2f}", strength);
  }
  std::ranges::sort(lines);
  lines.resize(std::min(lines.size(), filesWritten));
  for (const auto &[score, line] : lines)
    out << line << '\n';
}

/// By what is given besides the test, and then by whether there is history.
using Tallies = std::map<std::pair<std::string, bool>, Tally>;

Strings groupsOf(const Pair &pair) {
  Strings groups = {"all"};
  addOnce(groups, pair.sources.size() == 1 ? "one changed file" : "");
  addOnce(groups, contains(pair.test.path, "/AMDGPU/") ? "AMDGPU" : "");
  addOnce(groups, pair.others.empty() ? "" : "other tests fail");
  if (pair.failure)
    groups.emplace_back(pair.newTest ? "the new test fails" : "the old test fails");
  return groups;
}

EvidenceByFile withOtherFailures(Subject subject, const std::vector<EvidenceByFile> &others,
                                 bool hasHistory, Mapper &mapper) {
  for (const EvidenceByFile &other : others)
    subject.otherFailures.push_back(chancesOf(hasHistory ? other : withoutHistory(other)));
  return mapper.evidenceFor(subject);
}

void measurePair(const Pair &pair, Mapper &mapper, std::ofstream &out,
                 std::map<std::string, Tallies> &tallies) {
  constexpr size_t filesListed = 10;
  const auto evidenceFor = [&](const Subject &subject) {
    EvidenceByFile evidence = mapper.evidenceFor(subject);
    if (out.is_open()) {
      writePair(out, pair, subject.failure.value_or(Failure()), evidence);
      writePair(out, pair, subject.failure.value_or(Failure()), withoutHistory(evidence));
    }
    return evidence;
  };
  const Subject failed = pair.failure ? subjectOf(*pair.failure, pair.newTest.value_or(pair.test))
                                      : Subject{pair.test};
  const EvidenceByFile alone = evidenceFor({pair.test});
  const EvidenceByFile own = pair.failure ? evidenceFor(failed) : alone;
  std::vector<EvidenceByFile> others;
  others.reserve(pair.others.size());
  for (const Subject &other : pair.others)
    others.push_back(mapper.evidenceFor(other));
  for (const bool hasHistory : {false, true}) {
    const auto add = [&](const char *given, const EvidenceByFile &evidence) {
      const auto files = bestFiles(hasHistory ? evidence : withoutHistory(evidence), filesListed);
      for (const std::string &group : groupsOf(pair))
        tallies[group][{given, hasHistory}].add(files, pair.sources);
    };
    add("nothing", alone);
    add("own failure", own);
    add("whole log", others.empty() ? own : withOtherFailures(failed, others, hasHistory, mapper));
  }
}

void printTallies(const std::map<std::string, Tallies> &tallies) {
  fmt::print("{:<20}{:>6}{:>13}{:>9}{:>8}{:>10}{:>14}\n", "", "pairs", "given", "history", "first",
             "top five", "files listed");
  for (const auto &[group, all] : tallies)
    for (const auto &[kind, tally] : all)
      fmt::print("{:<20}{:>6}{:>13}{:>9}{:>7.1f}%{:>9.1f}%{:>14.1f}\n", group, tally.pairs,
                 kind.first, kind.second ? "yes" : "no", 100 * tally.first / tally.pairs,
                 100 * tally.firstFive / tally.pairs, tally.listed / tally.pairs);
}

int measure(const Strings &arguments) {
  constexpr double patience = 3600;
  const Repository repository = Repository::open(arguments[0]);
  const Rules rules = Rules::load();
  const auto pairs = samplePairs(repository, arguments);
  Mapper mapper(rules, Tree{repository}, {});
  std::ofstream out;
  if (arguments.size() > 4)
    out.open(arguments[4]);
  std::map<std::string, Tallies> tallies;
  // Going back from the newest asks git once, and not for each pair.
  if (!pairs.empty())
    mapper.history().upTo(pairs.rbegin()->second.parent, patience);
  for (const auto &[position, pair] : pairs) {
    mapper.moveTo(pair.parent);
    mapper.history().upTo(pair.parent, patience);
    measurePair(pair, mapper, out, tallies);
  }
  printTallies(tallies);
  return 0;
}

} // namespace

int main(int argc, char **argv) {
  try {
    if (argc >= 5)
      return measure({argv + 1, argv + argc});
    std::fputs("usage: mapping-bench CHECKOUT SINCE UNTIL PAIRS [PAIRS-FILE]\n", stderr);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "error: %s\n", error.what());
  }
  return 2;
}
