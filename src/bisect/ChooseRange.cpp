#include "bisect/Steps.h"

#include "bisect/Premerge.h"
#include "git/WorkingTree.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

CommitRange rangeOfCommits(const Context &context, const BisectOptions &options, Report &report) {
  const Repository &user = context.requireRepository();
  const Origin &origin = report.origin;
  Ends ends = options.ends;
  if (options.findFix && ends.bad.empty() && origin.bad.empty())
    throw Error("--find-fix needs the older revision, which fails; give it with --bad");
  if (options.findFix && ends.good.empty())
    ends.good = "HEAD";
  resolveRange(context, ends, /*required=*/true, report);
  if (!options.findFix)
    return {user, origin.good, origin.firstBad.empty() ? origin.bad : origin.firstBad};
  if (origin.good == origin.bad || !isAncestor(user, origin.bad, origin.good))
    throw Error(fmt::format("with --find-fix, the failing revision {} has to come before the "
                            "passing one, {}; for a release branch, give its 'git merge-base'",
                            shortId(origin.bad), shortId(origin.good)));
  return CommitRange(user, origin.bad, origin.good).backwards();
}

CommitRange rangeOfUncommitted(const Context &context, const BisectOptions &options,
                               const Workspace &workspace, Origin &origin) {
  const Repository &user = context.requireRepository();
  const std::string head = user.resolve("HEAD", "checkout's revision");
  const Overlay files = uncommittedFiles(user, head);
  if (files.empty())
    throw Error(
        "the checkout has no uncommitted changes; leave out --uncommitted to search commits");
  origin.firstBad.clear();
  origin.good = options.ends.good.empty() ? head : user.resolve(options.ends.good, "good revision");
  origin.bad = commitOverlay(workspace.repository(), head, files, "Uncommitted changes");
  return {workspace.repository(), origin.good, origin.bad};
}

} // namespace

CommitRange chooseRange(const Context &context, const BisectOptions &options,
                        std::optional<Workspace> &workspace, Report &report) {
  const Repository &user = context.requireRepository();
  Origin &origin = report.origin;
  if (!options.ends.bad.empty() || !options.ends.good.empty() || options.uncommitted)
    origin.head.clear();
  if (!origin.head.empty() && !options.trustPullRequest)
    throw Error(
        "this failure is in an unmerged pull request, whose code would run on this machine; "
        "read it, then pass --trust-pr");
  // The user's repository words the errors about its own history.
  const auto range = origin.head.empty() && !options.uncommitted
                         ? std::optional(rangeOfCommits(context, options, report))
                         : std::nullopt;
  workspace.emplace(context.workDirectory, user);
  if (range)
    return *range;
  if (options.uncommitted)
    return rangeOfUncommitted(context, options, *workspace, origin);
  rebuildMerge(user, *workspace, origin);
  return {workspace->repository(), origin.good, origin.bad};
}

} // namespace culprit
