#pragma once

#include "explain/Remedy.h"
#include "locate/Libraries.h"

namespace culprit {

struct SettledCause {
  Diagnosis diagnosis;
  /// Makes the patch for this cause, and proves it. Empty where that is to undo the guilty hunks.
  std::function<Remedy()> remedy;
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

/// For a range that runs backwards, where it is the only cause.
SettledCause explainFix(const Blame &blame);

/// What reading says of a library that uses a symbol of one that it does not link. The remedy has
/// not been built.
std::pair<Diagnosis, Remedy> reasonAboutLink(const LinkedFile &user, const LinkedFile &definer,
                                             const Tree &tree, const SourceIndex &index);

Remedy removeStaleOutput(const Blame &blame);
/// Makes the test expect what the tools print now: by its update script, or else line by line.
Remedy updateCheckLines(const Blame &blame);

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

/// The other tests of the folder that pass on one side of the proof and fail on the other.
Strings brokenNeighbours(const Blame &blame);

} // namespace culprit
