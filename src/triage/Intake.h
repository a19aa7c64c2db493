#pragma once

#include "ci/BuildbotReport.h"
#include "culprit/model/Report.h"
#include "locate/Tree.h"
#include "triage/Context.h"

namespace culprit {

struct InputOptions {
  /// A file, "-" or a URL; or "" for none.
  std::string path;
  bool follow = false;
  std::string githubApi;
};

/// Reads INPUT, whether a file or a URL, into a report that has only its origin and failures.
/// Throws Error where it is not CI output.
Report readInput(const Context &context, const InputOptions &options);

/// What the repository, if there is one, says of the revisions that builds name.
KnownRevisions revisionsOf(const Context &context);

/// The failures that --test names: the log's own where it has them, and otherwise ones that any
/// failure of the test matches. All of the log's without --test.
/// A test that the tree lacks is looked for in the revision `pinned`, if that is one.
void selectTests(const Context &context, const Strings &tests, const Tree &tree, Report &report,
                 const std::string &pinned = "");

/// Whether what was given as INPUT is a lit test, and no log.
bool namesTest(const Context &context, const std::string &input);

/// The end of an error about a test that the tree does not have.
std::string adviceOnMissingTest(const Context &context, const Tree &tree, const std::string &test);

/// A TEST argument as a path in the repository where it is a file here; otherwise unchanged.
std::string relativeToRepository(const std::string &test, const Repository &repository);

/// The values of --good and --bad.
struct Ends {
  std::string good;
  std::string bad;
};

/// Sets the origin's ends to full commit ids, from the options, the log or the pull request's
/// commit. An end stays empty where nothing gives it. With `required`, the bad end defaults to
/// HEAD, and a revision that the clone lacks is an error instead of a notice.
void resolveRange(const Context &context, const Ends &options, bool required, Report &report);

} // namespace culprit
