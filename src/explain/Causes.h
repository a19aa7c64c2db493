#pragma once

#include "explain/Budget.h"
#include "explain/Remedy.h"
#include "locate/Libraries.h"

namespace culprit {

struct SettledCause {
  Diagnosis diagnosis;
  /// Makes the patch for this cause, and proves it. Empty where that is to undo the guilty hunks.
  std::function<Remedy()> remedy;
  /// The guilty hunks are worth naming, although the remedy does not undo them.
  bool wantsHunks = false;
};

// Each is empty where its cause does not hold. The table in Explain.cpp gives their order.
std::optional<SettledCause> checkMissingLinkDependency(const Blame &blame);
std::optional<SettledCause> checkMissingRequires(const Blame &blame);
std::optional<SettledCause> checkFragilePath(const Blame &blame);
std::optional<SettledCause> checkWritesToSource(const Blame &blame);
std::optional<SettledCause> checkNondeterminism(const Blame &blame);
std::optional<SettledCause> checkMissingBuildDependency(const Blame &blame);
std::optional<SettledCause> checkPlatform(const Blame &blame);
std::optional<SettledCause> checkConfiguration(const Blame &blame);
std::optional<SettledCause> checkCollision(const Blame &blame);
std::optional<SettledCause> checkWrongTest(const Blame &blame);
/// Always holds.
std::optional<SettledCause> checkRegression(const Blame &blame);
/// `mayRevert` is false where an experiment speaks against that.
std::string adviceOnRegression(const Blame &blame, bool mayRevert);

/// For a commit that wrote the failing lines: the collision with a recent change of the code, if
/// the lines pass without that change.
std::optional<SettledCause> checkEarlierChange(const Blame &blame, Budget &budget);

/// Adds to what is `known` of a number that has got worse.
SettledCause explainNumber(const Blame &blame, Diagnosis known);
/// At the bad end.
std::optional<double> numberWithPatch(const Blame &blame, const Overlay &files);

/// For a range that runs backwards, where it is the only cause.
SettledCause explainFix(const Blame &blame);

/// What reading says of a library that uses a symbol of one that it does not link. The remedy has
/// not been built.
std::pair<Diagnosis, Remedy> reasonAboutLink(const LinkedFile &user, const LinkedFile &definer,
                                             const Tree &tree, const SourceIndex &index);

Remedy removeStaleOutput(const Blame &blame);
/// Makes the test expect what the tools print now: by its update script, or else line by line.
Remedy updateCheckLines(const Blame &blame);

/// The path of the update script that wrote the test's CHECK lines, or "" where the tree lacks it.
std::string scriptOf(const LitTest &test, const Tree &tree);
/// Runs the scripts of these tests, which share a folder and an extension, with the bad end's
/// tools. Returns the files that they change. Nothing has run those yet.
Remedy runUpdateScripts(const Blame &blame, const std::vector<LitTest> &tests);
/// Gives the explanation the patch that makes the broken tests expect the new output.
void updateBrokenTests(const Blame &blame, Explained &explained);

/// Builds and runs what a proven patch may break. Where the guilty commit had adapted a test to
/// the code that the patch undoes, the patch is extended to that test.
CheckedPatch checkPatch(const Blame &blame, const Overlay &files);

/// What the failing RUN line's tool printed in `other` and in the failing trial. Empty where
/// either is unknown.
std::optional<std::pair<std::string, std::string>> outputsOf(const Trial &other,
                                                             const Blame &blame);
/// The line of the output that is most like a CHECK line's pattern.
std::string nearestLine(std::string_view pattern, const std::string &output);
/// A CHECK line without its comment mark and directive.
std::string patternOf(std::string_view checkLine);

struct FirstPass {
  /// "" where it cannot be told.
  std::string name;
  /// Of the IR after that pass.
  std::string diff;
};
/// The first pass whose output differs between the two sides of the proof, when they run this
/// RUN line of the test.
FirstPass firstDifferingPass(const Blame &blame, const LitTest &test, int runLine);

/// Shrinks the test's input, or adds a note on why it cannot.
void reduceInput(const Blame &blame, Explained &explained);

/// Whether each of the tests that came to an end has passed on the trial's source. After a first
/// short run, it goes on with the rest for `moreSeconds`.
std::map<std::string, bool> runTests(const Blame &blame, Trial trial, Strings tests,
                                     double moreSeconds = 0);
/// Those of the files that are lit tests in `commit`, and whose tools the failing test has built or
/// there is time to build.
Strings affordableTests(const Blame &blame, const std::string &commit, const Strings &paths);
/// The tests beside the trial's that need no other tool, those with the most similar names first.
Strings neighboursOf(const Blame &blame, const Trial &trial);
/// Runs the log's other failures, and then the test's neighbours, on the two sides of the proof.
void findOtherBrokenTests(const Blame &blame, Explanation &explanation);

} // namespace culprit
