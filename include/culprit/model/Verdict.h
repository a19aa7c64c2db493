#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace culprit {

enum class Status : std::uint8_t {
  Found,
  Ambiguous,
  Flaky,
  AlreadyFailing,
  NotReproduced,
  Interrupted
};
enum class Proof : std::uint8_t { Boundary, Added, Replay, Revert, Transplant };
/// docs/verdicts.md gives the order in which they are tried.
enum class Cause : std::uint8_t {
  StaleOutput,
  MissingLinkDependency,
  MissingRequires,
  Collision,
  WrongTest,
  Regression,
  FragilePath,
  WritesToSource,
  Nondeterminism,
  MissingBuildDependency,
  Platform,
  Configuration,
  /// The commit is the one that ended the failure.
  Fix,
  /// The compiler from before the commit fails in the same way on what the failing pass now gets.
  Exposed,
  /// The fault may be the compiled program's own.
  UndefinedBehavior
};
/// What one run says about the failure being looked for.
enum class Outcome : std::uint8_t {
  Good,
  /// It shows the same failure.
  Bad,
  /// It does not build, is unsupported, or fails in another way.
  Untestable,
  /// The test does not exist yet.
  Absent
};

// Their names in JSON.
std::string_view nameOf(Status status);
std::string_view nameOf(Proof proof);
std::string_view nameOf(Cause cause);
std::string_view nameOf(Outcome outcome);

/// Whether the status settles the question, even if by "nobody did it".
bool isAnswer(Status status);

struct CommitSummary {
  std::string id;
  std::string subject;
  std::string author;
  int pullRequest = 0;
  /// It stands for the working tree, and only culprit's own repository has it.
  bool uncommitted = false;
};

/// The N of a subject that ends in "(#N)", or 0.
int pullRequestOf(std::string_view subject);

/// A short name for a source state.
std::string labelOf(const std::string &commit, const std::vector<std::string> &reverted,
                    const std::string &experiment);

/// The runs of one source state.
struct ProbeRecord {
  std::string commit;
  /// Commits reverted on top of `commit`.
  std::vector<std::string> reverted;
  /// What else sets this state apart, such as another version of the test.
  std::string experiment;
  Outcome outcome = Outcome::Untestable;
  int runs = 0;
  int failures = 0;
  /// Why it is untestable.
  std::string reason;
  double buildSeconds = 0;
  double testSeconds = 0;
  /// It was read from the journal of an earlier run.
  bool remembered = false;
  /// A file, or the page of a remote build.
  std::string log;
  /// Where `commit` stands in the range, or the reverted commits do. The good end is 0.
  std::vector<size_t> positions;
  /// Of a remote search, counting from 1.
  int round = 0;
  /// The number that is bisected, if one is.
  std::optional<double> value;
};

/// A cause that an experiment or a checked fact has settled.
struct Diagnosis {
  Cause cause = Cause::Regression;
  std::string why;
  std::string fix;
  /// The earlier commit that the failure takes too. For a collision, it wrote the failing lines.
  std::optional<CommitSummary> with;
  /// The tool's output before and after, as a unified diff.
  std::string diff;
  /// The first pass whose output differs.
  std::string firstPass;
  /// Those whose time grew most, each with its seconds before and after.
  std::vector<std::string> slowerPasses;
  /// The fewest of the bot's settings that the failure needs.
  std::vector<std::string> settings;
};

/// Lines that a guilty commit changed together.
struct GuiltyHunk {
  std::string path;
  /// At the bad end if the verdict's patch undoes it, and otherwise at the guilty commit.
  int line = 0;
  std::string function;
  /// What the commit did, in unified format.
  std::string diff;
};

/// The least input that still tells the two sides of a proof apart.
struct Reduction {
  std::string file;
  std::string input;
  /// How the sides differ on it: after the first pass that differs, or else in the end.
  std::string diff;
};

/// What makes the broken tests expect the new output, in case that is intended.
struct TestUpdate {
  /// It applies at `patchBase`, and lit passed `tests` there with it. Empty where there are none.
  std::string patch;
  std::string patchBase;
  std::string patchFile;
  std::vector<std::string> tests;
  /// The shell commands that write the same, from the top of the checkout.
  std::vector<std::string> commands;
  /// The broken tests that no script wrote, and those that their script did not mend.
  std::vector<std::string> handWritten;
  std::vector<std::string> notUpdated;
};

/// Why a commit is guilty, and what mends that.
struct Explanation {
  std::optional<Diagnosis> diagnosis;
  /// The fewest hunks whose undoing makes the failure go away, and how many they were chosen from.
  std::vector<GuiltyHunk> hunks;
  size_t hunksSearched = 0;
  /// It applies at `patchBase`, and the failure went away there when it was built and run.
  std::string patch;
  std::string patchBase;
  std::string patchFile;
  /// Why there is none.
  std::string noPatch;
  /// What else was built and run with the patch, and what was not.
  std::string patchChecks;
  /// The bisected number, with the patch.
  std::optional<double> patchValue;
  /// The tests or targets that a patch broke, which is therefore not offered.
  std::vector<std::string> patchBreaks;
  std::optional<TestUpdate> update;
  std::optional<Reduction> reduction;
  /// Other tests that the guilty commit breaks.
  std::vector<std::string> alsoBreaks;
  /// How many tests were run to find those: other failures of the log, and tests of this folder.
  size_t othersRun = 0;
  std::string othersFolder;
};

/// A number before and after a commit or a toolchain.
struct MeasuredStep {
  /// Counting from 1.
  size_t position = 0;
  std::optional<CommitSummary> commit;
  std::string toolchain;
  double before = 0;
  double after = 0;
  /// Its part of the change between the ends.
  double share = 0;
};

/// Another number of the same function, which the guilty commit changes too.
struct SideEffect {
  std::string name;
  std::string title;
  double before = 0;
  double after = 0;
  /// It has got worse in a way that the first sentence should mention.
  bool isNotable = false;
};

/// Where the change of a noisy number lies, with 99.9% confidence, by so many pairs of runs.
struct Interval {
  double low = 0;
  double high = 0;
  size_t pairs = 0;
};

/// What a bisection of a number has measured.
struct Measurement {
  std::string name;
  /// For people; it follows "the".
  std::string title;
  std::string function;
  /// At the two ends.
  double good = 0;
  double bad = 0;
  /// Largest first. Empty where the ends do not differ, or the number only drifts.
  std::vector<MeasuredStep> steps;
  /// Of the first step, or else of the ends.
  std::optional<Interval> interval;
  std::vector<SideEffect> sideEffects;
  /// The bad end is better beyond chance.
  bool isBetter = false;
};

/// Where in the user's program, and where in the compiler, a failure comes about.
struct Isolated {
  /// The fewest files that need the later compiler, and how many they were chosen from. The other
  /// fields are about the first.
  std::vector<std::string> sources;
  size_t sourcesSearched = 0;
  std::string pass;
  std::string function;
  /// The number of that run of the pass, for -opt-bisect-limit. It is 0 for what cannot be skipped.
  size_t run = 0;
  /// The files with the IR around that run, and the command that makes the second from the first.
  std::string before;
  std::string after;
  std::string command;
  /// The first error that UndefinedBehaviorSanitizer reports in these files.
  std::string undefinedBehavior;
};

/// What has happened to a guilty commit up to `tip`. It holds only for a day, and is never stored.
struct Afterwards {
  std::string tip;
  /// How many later commits changed the failure's files, and the newest of them.
  size_t changes = 0;
  std::string lastChange;
  bool revertsCleanly = false;
};

struct Verdict : Explanation {
  Status status = Status::Interrupted;
  /// The guilty commit, or every remaining candidate, oldest first.
  std::vector<CommitSummary> commits;
  /// The same, where toolchains were bisected instead of commits.
  std::vector<std::string> toolchains;
  std::optional<Proof> proof;
  /// The search's probability for this verdict, or 0 where it has none.
  double confidence = 0;
  /// The share of runs that fail, for a test that does not fail every time.
  double failureRate = 0;
  int builds = 0;
  std::vector<ProbeRecord> probes;
  std::vector<std::string> notes;
  /// The command that repeats the run.
  std::string repeat;
  /// How many commits were searched, and where `commits` stand among them, counting from 1.
  size_t rangeSize = 0;
  std::vector<size_t> positions;
  /// Later commits of the range that each break the test too, oldest first.
  std::vector<CommitSummary> also;
  /// The passing and the failing side of the proof, as they were run in turns at the very end.
  std::vector<ProbeRecord> control;
  /// The commit that the bot blames, where it blames a single one.
  std::optional<CommitSummary> accused;
  /// With AlreadyFailing: the guilty commit, where one before the range was proven.
  std::optional<CommitSummary> earlier;
  std::optional<Proof> earlierProof;
  /// The commit that reverts the guilty one.
  std::optional<CommitSummary> revertedBy;
  /// Where `commits` is a merge: the guilty one of the commits that it brought in.
  std::optional<CommitSummary> upstream;
  /// Or else that the fault is in what the merge's author wrote, as in resolving a conflict.
  bool byResolution = false;
  /// From `check`: the verdict and its patch follow from reading, and were not run.
  bool reasoned = false;
  /// The test fails back to the commit that adds it, so nothing shows that it can pass here.
  bool neverPassed = false;
  /// A later commit than the guilty one may be needed for the failure too.
  bool laterUnchecked = false;
  /// The commit of the user's build, if every trial stood on that and not on the range's own.
  std::string builtCommit;
  std::optional<Afterwards> afterwards;
  std::optional<Measurement> measure;
  std::optional<Isolated> isolated;

  /// The one commit that is proven guilty, in the range or before it; or null.
  const CommitSummary *guiltyCommit() const;
  /// `notes`, and sentences on what has happened afterwards.
  std::vector<std::string> allNotes() const;
};

} // namespace culprit
