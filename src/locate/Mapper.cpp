#include "locate/Mapper.h"

#include "locate/signals/Signals.h"

#include <array>
#include <cmath>

namespace culprit {
namespace {

/// The weights are fitted to mapping-bench's pairs, so that the right file is among the first five
/// most often. fit-mapping gives a first value for a new signal. Those for crashes and build errors
/// are judgements, as the benchmark has none. "passes", and signals that the fit finds nearly
/// needless, are raised, as a reader expects the file that is named.
/// Signals that ask what is `near`, or what leads, come after those that decide it.
constexpr auto signals = std::to_array<Signal>({
    {"error site", mapErrorSite, Basis::Log, 3},
    {"link symbols", mapLinkSymbols, Basis::Log, 3},
    {"components", mapComponents, Basis::Rules, 1},
    {"passes", mapPasses, Basis::Tree, 0.8},
    {"tools", mapTools, Basis::Rules, 2},
    {"back end", mapBackend, Basis::Tree, 2.1},
    {"folders", mapFolders, Basis::Tree, 0.7},
    {"folder's name", mapFolderName, Basis::Tree, 1.4},
    {"file name", mapFileName, Basis::Tree, 0.5},
    {"options", mapOptions, Basis::Tree, 0.5},
    {"function names", mapFunctions, Basis::Tree, 0.6},
    {"pass nicknames", mapNicknames, Basis::Tree, 0.2},
    {"topic words", mapTopicWords, Basis::Tree, 1.2},
    {"failure's names", mapFailureNames, Basis::Tree, 2.5},
    {"failing line", mapFailingLine, Basis::Tree, 0.8},
    {"changed instruction", mapChangedInstruction, Basis::Tree, 0.4},
    {"intrinsics", mapIntrinsics, Basis::Tree, 0.8},
    {"opcodes", mapOpcodes, Basis::Tree, 0.6},
    {"operations", mapOperations, Basis::Tree, 0.9},
    {"features", mapFeatures, Basis::Tree, 0.6},
    {"scheduling model", mapSchedulingModel, Basis::Tree, 5},
    {"checkers", mapCheckers, Basis::Tree, 0.4},
    {"checked names", mapCheckedNames, Basis::Tree, 1.5},
    {"phrases", mapPhrases, Basis::Tree, 1.2},
    {"diagnostics", mapDiagnostics, Basis::Tree, 1.6},
    {"driver options", mapDriverOptions, Basis::Tree, 0.1},
    {"includes", mapIncludes, Basis::Tree, 0.6},
    {"test's history", mapTestHistory, Basis::History, 2.6},
    {"folder's history", mapFolderHistory, Basis::History, 1.4},
    {"size", favourLarge, Basis::Prior, 0.1},
    {"declarations", doubtDeclarations, Basis::Prior, 1.8},
    {"own project", favourOwnProject, Basis::Prior, 1.5},
    {"code that cannot run", doubtUnreached, Basis::Prior, 4.2},
    {"other passes", doubtOtherPasses, Basis::Prior, 3.5},
    {"side topics", doubtSideTopics, Basis::Prior, 6},
    {"words of the name", favourWordsOfName, Basis::Prior, 1.8},
    {"words of the folder", favourWordsOfFolder, Basis::Prior, 2.6},
    {"words of options", favourWordsOfOptions, Basis::Prior, 4},
    {"words of functions", favourWordsOfFunctions, Basis::Prior, 2.1},
    {"words of comments", favourWordsOfComments, Basis::Prior, 5.6},
    {"words of nearby comments", favourWordsOfNearbyComments, Basis::Prior, 3.5},
    {"words of checks", favourWordsOfChecks, Basis::Prior, 3.2},
    {"words of the input", favourWordsOfInput, Basis::Prior, 3.2},
    {"words of the failure", favourWordsOfFailure, Basis::Prior, 2.4},
    {"other failures", favourOtherFailures, Basis::Prior, 3.5},
});

struct Standing {
  double score = 0;
  /// The score without what the log points at, and then without history too.
  double byTest = 0;
  double byText = 0;
  /// The log, a rule or a RUN line names the file firmly.
  bool isNamed = false;
  /// It implements the one pass that the test runs.
  bool isThePass = false;
};

Standing standingOf(const std::vector<ScoredSignal> &evidence) {
  constexpr double firm = 4.5;
  constexpr double rareOption = 3.5;
  constexpr double onlyPass = 7;
  Standing standing;
  for (const ScoredSignal &one : evidence) {
    const Basis basis = one.signal->basis;
    standing.score += one.score();
    standing.byTest += basis == Basis::Log ? 0 : one.score();
    standing.byText += basis == Basis::Log || basis == Basis::History ? 0 : one.score();
    if ((basis <= Basis::Rules || one.signal->apply == mapPasses) && one.strength >= firm)
      standing.isNamed = true;
    standing.isNamed |= one.signal->apply == mapOptions && one.strength >= rareOption;
    standing.isThePass |= one.signal->apply == mapPasses && one.strength >= onlyPass;
  }
  return standing;
}

/// The strongest few reasons, one for each signal, without those that add little to the first.
std::string reasonsOf(std::vector<ScoredSignal> evidence) {
  constexpr size_t mostReasons = 3;
  std::erase_if(evidence, [](const ScoredSignal &one) { return one.why.empty(); });
  std::ranges::stable_sort(evidence, std::greater(), &ScoredSignal::score);
  // Shared words weigh much and explain little, so only the best of them are given, and last.
  const auto weak = std::ranges::stable_partition(
      evidence, [](const ScoredSignal &one) { return one.signal->basis != Basis::Prior; });
  if (!weak.empty())
    evidence.erase(weak.begin() + 1, evidence.end());
  Strings texts;
  std::set<const Signal *> heard;
  for (const ScoredSignal &one : evidence)
    if (texts.size() < mostReasons && one.score() * 5 > evidence[0].score() &&
        heard.insert(one.signal).second)
      addOnce(texts, one.why);
  return join(texts, "; ");
}

} // namespace

std::span<const Signal> allSignals() { return signals; }

std::vector<ImplementationFile> bestFiles(const EvidenceByFile &evidence, size_t limit) {
  // A file below both of these shares of the best is rarely the right one.
  constexpr double leastShare = 0.3;
  constexpr double leastShareByText = 0.5;
  std::map<std::string, Standing> standings;
  Standing best;
  for (const auto &[path, found] : evidence) {
    if (std::ranges::all_of(found, [](const ScoredSignal &one) { return one.why.empty(); }))
      continue;
    const Standing &own = standings[path] = standingOf(found);
    best.byTest = std::max(best.byTest, own.byTest);
    best.byText = std::max(best.byText, own.byText);
  }
  // Neither a crash's site nor a busy history hides the code that the test is plainly about.
  std::vector<ImplementationFile> files;
  for (const auto &[path, own] : standings)
    if (own.isNamed || own.score >= leastShare * best.byTest ||
        own.byText >= leastShareByText * best.byText)
      files.push_back({path, "", own.score});
  std::ranges::stable_sort(files, std::greater(), &ImplementationFile::score);
  // A pass that only calls the target's hooks shares few words with a test, but a reader expects
  // it.
  constexpr std::ptrdiff_t placeOfPass = 2;
  if (const auto pass =
          std::ranges::find_if(files, [&](auto &file) { return standings[file.path].isThePass; });
      pass != files.end() && pass - files.begin() > placeOfPass)
    std::rotate(files.begin() + placeOfPass, pass, pass + 1);
  files.resize(std::min(files.size(), limit));
  // A long list is worth reading only where it is hard to choose.
  constexpr size_t shortList = 5;
  constexpr double closeShare = 0.8;
  while (files.size() > shortList && files.back().score < closeShare * best.byTest &&
         !standings[files.back().path].isNamed)
    files.pop_back();
  for (ImplementationFile &file : files)
    file.why = reasonsOf(evidence.at(file.path));
  return files;
}

Chances chancesOf(const EvidenceByFile &evidence) {
  // What the fit gives for a point of score, in log-odds.
  constexpr double scale = 0.3;
  Chances chances;
  double total = 0;
  for (const auto &[path, found] : evidence)
    total += chances[path] = std::exp(scale * standingOf(found).score);
  for (auto &[path, chance] : chances)
    chance /= total;
  std::erase_if(chances, [](const auto &file) { return file.second < 0.001; });
  return chances;
}

void Mapping::add(const std::string &path, double strength, std::string why) {
  if (!path.empty() && strength > 0)
    evidence[path].push_back({signal, strength, std::move(why)});
}

void Mapping::share(const Strings &paths, double strength, const std::string &why) {
  Strings kept = paths;
  std::erase_if(kept, [&](const std::string &path) { return isForOtherBackend(path); });
  for (const std::string &path : kept)
    add(path, strength / std::sqrt(kept.size()), why);
}

bool Mapping::isNear(const std::string &path) const {
  double strength = 0;
  if (const auto found = evidence.find(path); found != evidence.end())
    for (const ScoredSignal &one : found->second)
      strength += one.signal->basis == Basis::History ? 0 : one.strength;
  return strength >= 1;
}

bool Mapping::isNamed(const std::string &path) const {
  const auto found = evidence.find(path);
  return found != evidence.end() && standingOf(found->second).isNamed;
}

bool Mapping::surelyRuns(const std::string &path) const {
  const auto isOfLog = [](const ScoredSignal &one) { return one.signal->basis == Basis::Log; };
  return isNamed(path) ||
         (evidence.contains(path) && std::ranges::any_of(evidence.at(path), isOfLog));
}

std::string Mapping::textOf(const std::string &path) const {
  const auto entry = tree->repository.entry(tree->commit, path);
  return entry && tree->repository.has(entry->id) ? tree->repository.blob(entry->id) : "";
}

std::vector<Mapping::Leader> Mapping::leaders(size_t most) const {
  std::vector<Leader> found;
  auto file = index->files().begin();
  for (const auto &[path, own] : evidence) {
    file = std::lower_bound(file, index->files().end(), path);
    if (file != index->files().end() && *file == path &&
        std::ranges::any_of(own, [](auto &one) { return one.signal->basis < Basis::History; }))
      found.push_back({static_cast<size_t>(file - index->files().begin()), standingOf(own).byText});
  }
  std::ranges::stable_sort(found, std::greater(), &Leader::score);
  found.resize(std::min(found.size(), most));
  return found;
}

std::vector<SourceIndex::Use> Mapping::usesOf(Role role, std::string_view name) {
  otherBackends.resize(index->files().size());
  std::vector<SourceIndex::Use> uses;
  for (const SourceIndex::Use &use : index->find(role, name)) {
    std::optional<bool> &isOther = otherBackends[use.file];
    if (!isOther)
      isOther = isForOtherBackend(index->files()[use.file]);
    if (!*isOther)
      uses.push_back(use);
  }
  return uses;
}

bool Mapping::runsBackend() const {
  static const Regex tool("^%?(?:llc|llvm-mca?$|llvm-exegesis)");
  return !backends.empty() &&
         std::ranges::any_of(subject.test.commands, [](const RunCommand &command) {
           return tool.matches(command.program);
         });
}

bool Mapping::isForOtherBackend(std::string_view path) const {
  if (backends.empty())
    return false;
  std::string_view folder = path;
  const Backend *owner = consumePrefix(folder, "llvm/lib/Target/")
                             ? rules.backendNamed(folder.substr(0, folder.find('/')))
                             : nullptr;
  std::string_view name = stem(path);
  consumePrefix(name, "Intrinsics");
  for (auto backend = rules.backends.begin(); owner == nullptr && backend != rules.backends.end();
       ++backend)
    if (name == backend->name || isIn(name, backend->words))
      owner = &*backend;
  return owner != nullptr && !isIn(owner, backends);
}

Mapper::Mapper(const Rules &rules, std::optional<Tree> tree, fs::path cache)
    : rules(rules), tree(std::move(tree)), cache(std::move(cache)) {}

const SourceIndex *Mapper::indexFor(const Subject &subject) {
  if (!tree)
    return nullptr;
  Strings paths = {subject.test.path};
  if (subject.failure) {
    paths.push_back(subject.failure->file);
    for (const Frame &frame : subject.failure->frames)
      paths.push_back(frame.function.substr(0, frame.function.find("::")));
    for (const std::string &symbol : subject.failure->symbols)
      paths.push_back(symbol.substr(0, symbol.find("::")));
    append(paths, split(subject.failure->target, "/"));
  }
  const Strings roots = sourceRootsFor(*tree, rules, paths);
  auto &index = indexes[roots];
  if (!index)
    index = std::make_unique<SourceIndex>(*tree, roots, cache);
  return index.get();
}

ChangeLog &Mapper::history() {
  if (!changeLog)
    changeLog.emplace(tree.value().repository, cache);
  return *changeLog;
}

void Mapper::moveTo(const std::string &commit) {
  tree.value().commit = commit;
  for (auto &[roots, index] : indexes)
    index = std::make_unique<SourceIndex>(*tree, roots, fs::path(), index.get());
}

EvidenceByFile Mapper::evidenceFor(const Subject &subject) {
  if (subject.failure && subject.failure->kind == FailureKind::Infra)
    return {};
  Mapping mapping = {.subject = subject,
                     .rules = rules,
                     .tree = tree ? &*tree : nullptr,
                     .index = indexFor(subject),
                     .backends = backendsOf(subject, rules),
                     .names = namesOf(subject),
                     .input = inputOf(subject),
                     .diagnostics = &diagnostics};
  const bool hasTest = tree && !subject.test.path.empty();
  if (hasTest) {
    neighbours.discount(mapping.names, subject.test.path, *tree);
    mapping.log = &history();
    mapping.commits =
        history().upTo(subject.historyUpTo.empty() ? tree->commit : subject.historyUpTo);
  }
  for (const Signal &signal : signals) {
    mapping.signal = &signal;
    if (signal.basis <= Basis::Rules || (signal.basis == Basis::Tree ? tree.has_value() : hasTest))
      signal.apply(mapping);
  }
  return std::move(mapping.evidence);
}

std::vector<ImplementationFile> Mapper::map(const Subject &subject, size_t limit) {
  return bestFiles(evidenceFor(subject), limit);
}

} // namespace culprit
