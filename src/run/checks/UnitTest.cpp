// Some cases of a Google Test program or, without a filter, a whole program of another kind.

#include "run/Check.h"

#include "locate/Suites.h"
#include "log/LogReader.h"
#include "log/Paths.h"
#include "run/TestRunner.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::optional<Check> programFor(const std::string &litName, const Tree *tree, const Rules &rules) {
  static const Regex name(R"(^(.*) :: ((?:\w[\w.+-]*/)*)(\w[\w.+-]*?)(?:\.exe)?$)");
  const Match match = name.search(litName);
  const auto suite = match ? suiteCalled(match.str(1), tree, rules) : std::nullopt;
  if (!suite || !suite->programs)
    return std::nullopt;
  return Check{&unitTestCheck, normalPath(joinPath(suite->directory, match[2])), match.str(3)};
}

std::optional<Check> unitTestFor(const Failure &failure, const Tree *tree, const Rules &rules) {
  static const Regex name(R"(^(.*) :: (?:(.*)/)?\./([^/]+?)(?:\.exe)?(?:/(.*))?$)");
  static const Regex shard(R"(^\d+/\d+$)");
  const std::string litName =
      contains(failure.test, " :: ") ? failure.test : testNameFromJUnit(failure.test);
  const Match match = name.search(litName);
  if (tree != nullptr && !findTest(*tree, rules, failure.test).empty())
    return std::nullopt;
  if (!match)
    return programFor(litName, tree, rules);
  std::string filter = failure.unitTest;
  if (filter.empty() && !shard.matches(match[4]))
    filter = match[4];
  // lit writes '/' for the dot between a suite and its case; Google Test's '?' matches both.
  filter = contains(filter, ".") ? filter : replaceAll(filter, "/", "?");
  const auto suite = suiteCalled(match.str(1), tree, rules);
  return Check{&unitTestCheck, joinPath(suite ? suite->directory : "", match[2]), match.str(3),
               filter.empty() ? "*" : filter};
}

void needsOfUnitTest(const Check &check, const TestReader & /*read*/, const Rules & /*rules*/,
                     Needs &needs) {
  needs.targets = [check](const TargetExists &exists, const BuildSite &, bool) {
    return exists(check.target) ? std::optional(Strings{check.target}) : std::nullopt;
  };
}

bool isInLitSuite(const fs::path &program, const BuildSite &site) {
  for (fs::path folder = program.parent_path(); isUnder(folder.string(), site.build.string());
       folder = folder.parent_path())
    if (fs::exists(folder / "lit.site.cfg.py") || fs::exists(folder / "lit.site.cfg"))
      return true;
  return false;
}

/// lit can select only a shard, whose cases depend on the number of cores; so the program is run
/// as lit would run it for one case.
RunResult runUnitTest(const Check &check, const TestRunner &runner) {
  const BuildSite &site = runner.site;
  const auto program = runner.programs.find(check.target);
  if (program == runner.programs.end())
    return {RunResult::Kind::Untestable, {}, "the build has no program " + check.target};
  const fs::path path = site.build / program->second;
  // A whole program is lit's to run, since the suite may give it arguments or an emulator.
  if (check.filter.empty() && isInLitSuite(path, site))
    return runLit(
        {findLit(site.build, runner.recipe.options.lit), path, runner.recipe.options.testTimeout},
        site, runner.rules);
  Strings arguments = {path};
  addOnce(arguments, check.filter.empty() ? "" : "--gtest_filter=" + check.filter);
  const ProcessResult process =
      site.runLogged({.arguments = arguments,
                      .directory = path.parent_path(),
                      .timeoutSeconds = runner.recipe.options.testTimeout});
  RunResult result = {
      .kind = RunResult::Kind::Passed, .testSeconds = process.seconds, .output = process.output};
  if (!process.succeeded()) {
    LogReader reader(runner.rules, site.source);
    reader.readTest(fmt::format("Unit :: ./{}", check.target),
                    process.timedOut ? "TIMEOUT" : "FAIL",
                    fmt::format("Script(shard):\n--\n--\n{}\nexit: {}\n", process.output,
                                process.signal != 0 ? -process.signal : process.exitCode));
    result.kind = RunResult::Kind::Failed;
    result.failures = reader.finish().failures;
  } else if (contains(process.output, "DISABLED TEST") &&
             contains(process.output, "Running 0 tests")) {
    result.kind = RunResult::Kind::Untestable;
    result.reason = "the case is disabled";
  } else if (contains(process.output, "Running 0 tests")) {
    result.kind = RunResult::Kind::Absent;
  } else if (contains(process.output, "[  PASSED  ] 0 tests")) {
    result.kind = RunResult::Kind::Untestable;
    result.reason = "the case is skipped";
  }
  return result;
}

/// A Google Test suite and case, or a program and "".
using Declared = std::pair<std::string, std::string>;

/// What one commit declares anew, and what it no longer does, each in the order of the source.
struct Declarations {
  std::vector<Declared> added;
  std::vector<Declared> removed;

  /// What became `name`, if anything did.
  std::optional<Declared> formerOf(const Declared &name) const {
    if (const auto sameCase = std::ranges::find(removed, name.second, &Declared::second);
        !name.second.empty() && sameCase != removed.end())
      return *sameCase;
    if (added.size() == removed.size())
      return removed[std::ranges::find(added, name) - added.begin()];
    return std::nullopt;
  }
};

Declarations declarationsIn(const Repository &repository, const std::vector<FileChange> &changes,
                            const Regex &declaration, bool (*mayDeclare)(std::string_view)) {
  Declarations all;
  for (const FileChange &change : changes)
    for (const auto &[entry, list] :
         {std::pair(&change.before, &all.removed), std::pair(&change.after, &all.added)})
      if (mayDeclare(change.path) && contains(toLower(change.path), "test") && !entry->id.empty()) {
        const std::string text = repository.blob(entry->id);
        for (const Match &match : declaration.searchAll(text))
          list->emplace_back(match[1], match[2]);
      }
  const std::vector<Declared> before = all.removed;
  std::erase_if(all.removed, [&](const Declared &name) { return isIn(name, all.added); });
  std::erase_if(all.added, [&](const Declared &name) { return isIn(name, before); });
  return all;
}

std::string withWord(const std::string &text, const std::string &word, const std::string &other) {
  return Regex("\\b" + word + "\\b").replaceAll(text, other);
}

void followUnitTest(const Repository &repository, const CommitRange &range, const Failure &failure,
                    RenamedCheck &renamed) {
  static const Regex testCase(R"(\b(?:TYPED_)?TEST(?:_[FP])?\s*\(\s*(\w+)\s*,\s*(\w+))");
  static const Regex program(R"(\badd_\w*(?:unittest|executable)\w*\s*\(\s*(\w+)())");
  if (!failure.file.empty())
    renamed.testFiles = range.namesOf(failure.file);
  for (size_t position = range.size(); position > 0; --position) {
    Check check = renamed.checks[position];
    const Strings words = split(check.filter, "./?");
    const auto isOurs = [&](const Declared &name) {
      return isIn(name.first, words) && isIn(name.second, words);
    };
    const auto &changes = range.changes(position);
    const Declarations cases = declarationsIn(repository, changes, testCase, isSourceFile);
    renamed.goodEndHasTest |= std::ranges::any_of(cases.removed, isOurs);
    if (const auto ours = std::ranges::find_if(cases.added, isOurs); ours != cases.added.end())
      if (const auto former = cases.formerOf(*ours)) {
        check.filter = withWord(withWord(check.filter, ours->first, former->first), ours->second,
                                former->second);
        renamed.formerNames.add("case", replaceAll(replaceAll(check.filter, ".", "/"), "?", "/"));
      }
    const Declarations programs = declarationsIn(repository, changes, program, isCMakeFile);
    if (const Declared ours = {check.target, ""}; isIn(ours, programs.added))
      check.target = programs.formerOf(ours).value_or(ours).first;
    renamed.checks[position - 1] = check;
  }
}

std::optional<Strings> commandsOfUnitTest(const Check &check, const LitTest & /*test*/,
                                          const std::string &build, const Tree * /*tree*/,
                                          const Rules &rules) {
  const Suite *suite = rules.suiteOf(check.path);
  if (suite == nullptr)
    return std::nullopt;
  const std::string folder =
      build + "/" + suite->build + check.path.substr(suite->directory.size());
  const std::string program = joinPath(folder, check.target);
  return Strings{shellJoin({"ninja", "-C", build, check.target}),
                 shellJoin(check.filter.empty()
                               ? Strings{build + "/bin/llvm-lit", "-v", program}
                               : Strings{program, "--gtest_filter=" + check.filter})};
}

} // namespace

const CheckKind unitTestCheck = {.name = "unit-test",
                                 .runsTest = true,
                                 .forFailure = unitTestFor,
                                 .needs = needsOfUnitTest,
                                 .run = runUnitTest,
                                 .followRenames = followUnitTest,
                                 .commands = commandsOfUnitTest};

} // namespace culprit
