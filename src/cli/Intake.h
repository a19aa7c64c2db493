#pragma once

#include "ci/BuildbotReport.h"
#include "cli/Options.h"

namespace culprit {

/// Reads INPUT, whether a file or a URL, into a report that has only its origin and failures.
/// Throws Error where it is not CI output.
Report readInput(const Context &context);

/// What the repository, if there is one, says of the revisions that builds name.
KnownRevisions revisionsOf(const Context &context);

/// The failures that --test names: the log's own where it has them, and otherwise ones that any
/// failure of the test matches. All of the log's without --test.
void selectTests(const Context &context, const Tree &tree, Report &report);

/// A TEST argument as a path in the repository where it is a file here; otherwise unchanged.
std::string relativeToRepository(const std::string &test, const Repository &repository);

/// Sets the origin's ends to full commit ids, from the options, the log or the pull request's
/// commit. An end stays empty where nothing gives it. With `required`, the bad end defaults to
/// HEAD, and a revision that the clone lacks is an error instead of a notice.
void resolveRange(const Context &context, bool required, Report &report);

} // namespace culprit
