#pragma once

// What `probe` reads of a running `git bisect`, and the control that git does not have.

#include "build/Recipe.h"
#include "run/Check.h"
#include "triage/Context.h"

namespace culprit {

/// The commit that `git bisect start` was told is bad, or else HEAD. The test has the log's name
/// there, and one recipe for the whole bisection keeps one build.
std::string referenceCommit(const Tree &head);

/// The first commit that `git bisect` was told is good, if any.
std::optional<std::string> firstGoodCommit(const Repository &repository);

/// Throws Error where git asks about another commit than the one that is checked out.
void requireCheckedOut(const Tree &head);

/// The commit that git will call the first bad one once it hears this of HEAD, if it is that far.
std::optional<std::string> commitThatGitNames(const Tree &head, Outcome outcome);

/// Runs the commit and its parent now and in turns, in culprit's own checkout. `renamed` starts
/// with the check as the commit has it. Throws Error, which stops git, unless the commit is guilty.
void confirmFirstBad(const Context &context, const Tree &named, const Recipe &recipe,
                     const Failure &failure, const RenamedCheck &renamed);

} // namespace culprit
