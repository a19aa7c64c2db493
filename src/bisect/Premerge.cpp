#include "bisect/Premerge.h"

#include "culprit/support/Error.h"
#include "git/Patch.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Fetches into culprit's own repository, and only from remotes that the user has configured.
void fetchIfMissing(const Repository &user, const Repository &own, const std::string &commit,
                    int pullRequest) {
  for (const std::string &remote : split(user.git({"remote"}), "\n")) {
    const std::string url = user.tryGit({"remote", "get-url", remote}).value_or("");
    const std::string place = fs::exists(user.root() / url) ? (user.root() / url).string() : url;
    for (const std::string &wanted : {commit, fmt::format("refs/pull/{}/head", pullRequest)}) {
      if (own.tryResolve(commit))
        return;
      announce(fmt::format("fetching {} from {}", wanted, remote));
      own.tryGit({"fetch", "--quiet", "--no-tags", "--", place, wanted});
    }
  }
  if (!own.tryResolve(commit))
    throw Error(
        fmt::format("premerge tested {}, which neither this clone nor its remotes have; add "
                    "the upstream repository as a remote",
                    shortId(commit)));
}

} // namespace

std::optional<std::string> mergeOf(const Repository &own, const std::string &base,
                                   const std::string &head) {
  const auto tree = own.tryGit({"merge-tree", "--write-tree", "--no-messages", base, head});
  return tree ? std::optional(writeCommit(own, *tree, {base, head}, "Merge for premerge"))
              : std::nullopt;
}

void rebuildMerge(const Repository &user, const Workspace &workspace, Origin &origin) {
  const Repository &own = workspace.repository();
  for (const std::string &commit : {origin.base, origin.head})
    fetchIfMissing(user, own, commit, origin.pullRequest);
  const auto merge = mergeOf(own, origin.base, origin.head);
  if (!merge)
    throw Error(
        fmt::format("{} does not merge into {} here; this needs git 2.38 and both histories "
                    "('git fetch --unshallow')",
                    shortId(origin.head), shortId(origin.base)));
  origin.good = origin.base;
  origin.bad = *merge;
}

} // namespace culprit
