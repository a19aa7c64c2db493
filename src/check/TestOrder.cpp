#include "check/TestOrder.h"

#include "check/ChangeWords.h"
#include "check/EditedTests.h"
#include "check/Risks.h"
#include "git/Patch.h"
#include "locate/Trace.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"

namespace culprit {
namespace {

/// The first of each list, then the second of each, and so on.
Strings inTurns(const std::vector<Strings> &lists) {
  size_t longest = 0;
  for (const Strings &list : lists)
    longest = std::max(longest, list.size());
  Strings all;
  for (size_t index = 0; index < longest; ++index)
    for (const Strings &list : lists)
      if (index < list.size())
        all.push_back(list[index]);
  return all;
}

Strings testPathsBelow(const Tree &tree, const std::string &folder) {
  Strings paths;
  for (TreeEntry &test : testsBelow(tree, folder))
    paths.push_back(std::move(test.name));
  return paths;
}

Strings suiteFoldersOf(const Tree &tree, const UserBuild &user, const Rules &rules) {
  if (!tree.isLlvmProject())
    return {"test", "tests"};
  Strings folders;
  for (const Suite &suite : rules.suites)
    if (!suite.unit && mayHaveSuite(user, suite) &&
        (user.sourceDirectory == "llvm" || isUnder(suite.directory, user.sourceDirectory)))
      addOnce(folders, suite.directory);
  return folders;
}

/// For a file of a test folder: the tests that it configures, or else those that name it.
Strings testsThatRead(const std::string &path, const Tree &tree) {
  const size_t inputs = path.find("/Inputs/");
  const std::string folder(inputs != std::string::npos ? path.substr(0, inputs) : dirName(path));
  // A test that is gone was hardly another's input.
  if (inputs == std::string::npos && isPlainTest(path) && !tree.has(path))
    return {};
  Strings tests = testPathsBelow(tree, folder);
  if (baseName(path).starts_with("lit."))
    return tests;
  // A test may name a whole folder of inputs.
  const std::string name = inputs != std::string::npos ? split(path.substr(inputs), "/").at(1)
                                                       : std::string(baseName(path));
  std::erase_if(tests, [&](const std::string &test) {
    checkInterrupt();
    return !contains(tree.read(test).value_or(""), name);
  });
  return tests;
}

/// The code that the change touches, by how much of each file it changes.
Strings changedCodeOf(const Change &change) {
  std::vector<std::pair<size_t, std::string>> sized;
  for (const FileChange &file : change.files)
    if (mayReachAnyTest(file.path))
      sized.emplace_back(unifiedDiff(change.before().read(file.path).value_or(""),
                                     change.merged().read(file.path).value_or(""), 0)
                             .size(),
                         file.path);
  std::ranges::sort(sized, std::greater());
  Strings paths;
  for (auto &[size, path] : sized)
    paths.push_back(std::move(path));
  return paths;
}

void sortByLikeness(Strings &tests, const Strings &code) {
  const std::string touched = toLower(join(code, "\n"));
  std::vector<std::pair<size_t, std::string>> scored;
  for (std::string &test : tests) {
    const size_t likeness = wordsSharedWith(touched, test);
    scored.emplace_back(likeness, std::move(test));
  }
  std::ranges::stable_sort(scored, std::greater(), [](const auto &one) { return one.first; });
  std::ranges::transform(scored, tests.begin(), [](auto &one) { return std::move(one.second); });
}

/// It reads the first of `tests`, for at most `seconds`.
Strings testsWithWordsOf(const Change &change, const Strings &code, const Strings &tests,
                         double seconds) {
  constexpr size_t mostRead = 5000;
  constexpr size_t mostTaken = 100;
  const auto started = Clock::now();
  const Tree merged = change.merged();
  ChangeWords words;
  for (const std::string &path : code)
    words.addEdit(change.before().read(path).value_or(""), merged.read(path).value_or(""));
  for (size_t position = 1; position <= change.range.size(); ++position)
    if (!change.hasUncommitted || position < change.range.size())
      words.addSubject(change.range[position].subject);
  for (size_t next = 0; next < std::min(tests.size(), mostRead) && secondsSince(started) < seconds;
       ++next)
    // A partial clone would fetch the others one at a time.
    if (const auto entry = change.repository.entry(merged.commit, tests[next]);
        entry && change.repository.has(entry->id))
      words.addTest(tests[next], change.repository.blob(entry->id));
  return words.bestTests(mostTaken);
}

void moveToFront(const Strings &best, RankedTests &ranked) {
  ranked.likely = inTurns({best, ranked.likely});
  std::set<std::string> seen;
  for (Strings *tests : {&ranked.likely, &ranked.others})
    std::erase_if(*tests, [&](const std::string &test) { return !seen.insert(test).second; });
}

enum class TracedReach : std::uint8_t { ChangedFunction, Unknown, NoChangedFile };

TracedReach traceReachOf(const std::string &test, ChangeTrials &trials) {
  const Change &change = trials.change;
  Trial trial = trials.atEnd({&litTestCheck, test});
  trial.capture = Capture::Trace;
  if (!trials.executor().termsFor(trial, {}).refusal.empty())
    return TracedReach::Unknown;
  showStatus("tracing " + test);
  const Trace trace(trials.run(trial).trace);
  const double reach =
      trace.functionsRun() > 0 ? trace.reachOf(change.repository, change.files) : 0;
  if (reach > 0)
    return TracedReach::ChangedFunction;
  // Its neighbours may well run another function of a file that it runs.
  const bool runsFile = std::ranges::any_of(change.files, [&](const FileChange &file) {
    return isSourceFile(file.path) && !isInTestFolder(file.path) &&
           !trace.functionsRunIn(change.merged().read(file.path).value_or("")).empty();
  });
  return reach == 0 || runsFile ? TracedReach::Unknown : TracedReach::NoChangedFile;
}

} // namespace

RankedTests rankUneditedTests(const Change &change, const UserBuild &user, const Context &context,
                              double seconds) {
  const auto started = Clock::now();
  const Rules &rules = context.rules;
  const Tree merged = change.merged();
  Mapper mapper(rules, merged, context.indexCache());
  std::vector<Strings> likely(1);
  std::vector<Strings> others;
  std::set<std::string> seen;
  for (const LitTest &test : testsChanged(change.origin.good, merged.commit, merged, rules))
    seen.insert(test.path);
  for (const FileChange &file : change.files)
    if (isInTestFolder(file.path) && !seen.contains(file.path) && !mayReachAnyTest(file.path))
      likely.push_back(testsThatRead(file.path, merged));
  // These have never run together with the change.
  for (const LitTest &test :
       testsReachedBy(change.files,
                      testsChanged(change.origin.base, change.origin.good, merged, rules), mapper))
    likely[0].push_back(test.path);
  const Strings code = changedCodeOf(change);
  for (const std::string &path : code)
    if (isSourceFile(path) && merged.has(path) && secondsSince(started) < seconds) {
      RankedTests ranked = rankTestsFor(path, merged, rules, mapper);
      likely.push_back(std::move(ranked.likely));
      others.push_back(std::move(ranked.others));
    }
  // The map stays inside a file's own project, so the other suites take turns with it.
  const Strings folders = suiteFoldersOf(merged, user, rules);
  std::vector<Strings> suites = {inTurns(others)};
  for (const std::string &folder : code.empty() ? Strings() : folders)
    sortByLikeness(suites.emplace_back(testPathsBelow(merged, folder)), code);
  RankedTests ranked = {inTurns(likely), inTurns(suites)};
  for (Strings *tests : {&ranked.likely, &ranked.others})
    std::erase_if(*tests, [&](const std::string &test) {
      return std::ranges::none_of(folders, [&](auto &folder) { return isUnder(test, folder); }) ||
             !seen.insert(test).second;
    });
  Strings all = ranked.likely;
  append(all, ranked.others);
  if (!code.empty())
    moveToFront(testsWithWordsOf(change, code, all, seconds / 2), ranked);
  return ranked;
}

std::vector<Strings> groupByTraces(const Strings &tests, ChangeTrials &trials, double seconds) {
  // A trace takes longer than running fewer tests would.
  constexpr size_t fewestWorthTracing = 10;
  const auto started = Clock::now();
  std::map<std::string_view, size_t> sizes;
  for (const std::string &test : tests)
    ++sizes[dirName(test)];
  std::map<std::string_view, TracedReach> reach;
  std::vector<Strings> groups(3);
  for (const std::string &test : tests) {
    const auto [folder, isNew] = reach.try_emplace(dirName(test), TracedReach::Unknown);
    if (isNew && sizes[folder->first] >= fewestWorthTracing && secondsSince(started) < seconds)
      folder->second = traceReachOf(test, trials);
    groups[static_cast<size_t>(folder->second)].push_back(test);
  }
  return groups;
}

} // namespace culprit
