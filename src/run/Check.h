#pragma once

#include "build/Needs.h"
#include "git/CommitRange.h"
#include "model/RunResult.h"

namespace culprit {

struct Check;
struct RenamedCheck;
struct TestRunner;
/// Gives the lit test of a path, as it is to be run.
using TestReader = std::function<LitTest(const std::string &)>;

/// What to build for one kind of check, how to run it, and how to read the run. Each is a file in
/// checks/, and a row of the table in Check.cpp. Only `needs` must not be null.
struct CheckKind {
  std::string_view name;
  /// It runs what is built, and so may be flaky.
  bool runsTest = false;
  /// Its path is a file of the tree with RUN lines.
  bool hasTestFile = false;
  bool takesInstalledTools = false;
  /// Empty for a failure that is of another kind.
  std::optional<Check> (*forFailure)(const Failure &, const Tree *, const Rules &) = nullptr;
  /// Adds to what every check needs.
  void (*needs)(const Check &, const TestReader &, const Rules &, Needs &) = nullptr;
  RunResult (*run)(const Check &, const TestRunner &) = nullptr;
  void (*followRenames)(const Repository &, const CommitRange &, const Failure &,
                        RenamedCheck &) = nullptr;
  /// The shell commands that run it in a configured folder. Empty where they would be a guess.
  std::optional<Strings> (*commands)(const Check &, const LitTest &, const std::string &build,
                                     const Tree *, const Rules &) = nullptr;
};

extern const CheckKind buildCheck;
extern const CheckKind commandCheck;
extern const CheckKind configureCheck;
extern const CheckKind litBatchCheck;
extern const CheckKind litTestCheck;
extern const CheckKind litTestsCheck;
extern const CheckKind noAssertionsCheck;
extern const CheckKind otherCompilerCheck;
extern const CheckKind reproducerCheck;
extern const CheckKind symbolsCheck;
extern const CheckKind targetsCheck;
extern const CheckKind unitTestCheck;

/// What a trial runs.
struct Check {
  const CheckKind *kind = &litTestCheck;
  /// A lit test's path, the folder of a unit test's sources, or the file that does not compile.
  std::string path;
  /// A unit test's program, the build output, or further programs to build for a command. Empty
  /// for "whatever builds by default".
  std::string target;
  /// The Google Test cases to run.
  std::string filter;
  /// See Needs.
  bool generatesFirst = false;
  /// A shell command, and the folder in which it runs.
  std::string command;
  std::string directory;
  /// The lit tests, where there are several.
  Strings tests;
  /// The number to read from each run, by its name for --measure; or "".
  std::string measure;
  /// Where a command finds its tools. It is the same for all of them, because a build system
  /// remembers its compiler's path.
  std::string toolsLink;

  bool runsTest() const { return kind->runsTest; }
  bool hasTestFile() const { return kind->hasTestFile; }
  /// Whether a change to the file can reach the check without a build.
  bool onlyReads(const std::string &file) const;
  Needs needs(const TestReader &read, const Rules &rules) const;
  Needs needs(const Tree &tree, const Rules &rules) const;
  bool operator==(const Check &) const = default;
};

/// A check as each commit of a range knows it.
struct RenamedCheck {
  /// Follows the bad end's check back through renames of its test, program or source file.
  RenamedCheck(const Repository &repository, const CommitRange &range, const Check &check,
               const Failure &failure);
  /// The same check everywhere.
  RenamedCheck(size_t positions, const Check &check) : checks(positions, check) {}

  /// By position. A lit test's path is "" where the commit lacks it.
  std::vector<Check> checks;
  /// The test's source under each of its names.
  Strings testFiles;
  /// Every name that the failure's file and case have had, as parts of a signature.
  Signature formerNames;
  bool goodEndHasTest = false;
};

/// Throws Error for a name that no kind has.
const CheckKind &checkKindNamed(std::string_view name);

/// How to look for `failure` in `tree`, which may be null. Empty for a failure that names nothing
/// to run.
std::optional<Check> checkFor(const Failure &failure, const Tree *tree, const Rules &rules);

/// Runs a check whose kind has a `run`, and reads its numbers.
RunResult runCheck(const Check &check, const TestRunner &runner);

/// For --run, in the current folder.
Check checkForCommand(const std::string &command, const fs::path &workDirectory);
/// For such a command that fails at both ends. Throws Error where it never got to do its work.
void refuseMistypedCommand(const Check &check, const Failure &failure);

/// Whether the file is a script that Clang wrote when it crashed.
bool isCrashReproducer(const fs::path &file);
/// Its compiler command, on a copy of its source in a folder of its own. Adds to `notices` what is
/// left out of it. Throws Error for one that loads code, or lacks its source.
Check checkForReproducer(const fs::path &script, const fs::path &workDirectory, Strings &notices);

} // namespace culprit
