#include "check/Base.h"

#include "git/CommitRange.h"
#include "text/Regex.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::string gitAnswer(const Repository &user, const Strings &arguments) {
  return std::string(trim(user.tryGit(arguments).value_or("")));
}

std::optional<Base> mainBranchOf(const Repository &user, const std::string &remote) {
  for (const char *branch : {"main", "HEAD", "master"})
    if (const auto commit = user.tryResolve(fmt::format("refs/remotes/{}/{}", remote, branch)))
      return Base{*commit, fmt::format("{}/{}", remote, branch),
                  "the newest main branch of your remotes"};
  return std::nullopt;
}

/// A fork's main may be newer for commits of its own, so llvm-project itself comes first.
std::optional<Base> newestMainBranch(const Repository &user) {
  static const Regex official(R"(github\.com[:/]llvm/llvm-project(?:\.git)?/?$)");
  std::optional<Base> newest;
  bool newestIsOfficial = false;
  for (const std::string &remote : split(user.git({"remote"}), "\n")) {
    const auto main = mainBranchOf(user, remote);
    const bool isOfficial = official.matches(gitAnswer(user, {"remote", "get-url", remote}));
    if (!main || (newestIsOfficial && !isOfficial))
      continue;
    if (!newest || isOfficial != newestIsOfficial ||
        (!isAncestor(user, main->commit, newest->commit) &&
         (isAncestor(user, newest->commit, main->commit) ||
          user.commit(main->commit).time > user.commit(newest->commit).time))) {
      newest = main;
      newestIsOfficial = isOfficial;
    }
  }
  return newest;
}

/// As after `git push -u`: what it has beyond main is a few commits, some by the change's author.
bool isPublishedCopy(const Repository &user, const std::string &tip, const Destination &destination,
                     const Base &main) {
  constexpr size_t longestTopic = 100;
  if (!destination.mayBeCopy || destination.branch.starts_with("release"))
    return false;
  const Strings authors =
      split(user.git({"log", "--format=%ae", fmt::format("--max-count={}", longestTopic),
                      destination.base.commit, "^" + main.commit}),
            "\n");
  return authors.size() < longestTopic &&
         isIn(gitAnswer(user, {"log", "-1", "--format=%ae", tip}), authors);
}

/// As a stale fork does: other people's commits would count as part of the change.
bool lagsBehind(const Repository &user, const std::string &tip, const Base &base,
                const Base &main) {
  const std::string fork = gitAnswer(user, {"merge-base", tip, main.commit});
  return !fork.empty() && isAncestor(user, base.commit, main.commit) &&
         !isAncestor(user, fork, base.commit);
}

} // namespace

std::optional<Destination> upstreamOf(const Repository &user, const std::string &revision) {
  const std::string full = gitAnswer(user, {"rev-parse", "--symbolic-full-name", revision});
  std::string_view branch = full;
  if (!consumePrefix(branch, "refs/heads/"))
    return std::nullopt;
  const Strings names =
      split(gitAnswer(user, {"for-each-ref", "--count=1",
                             "--format=%(upstream) %(upstream:short) %(upstream:remoteref)", full}),
            " ");
  const auto commit = names.size() < 2 ? std::nullopt : user.tryResolve(names[0]);
  if (!commit)
    return std::nullopt;
  std::string_view remote = names.back();
  consumePrefix(remote, "refs/heads/");
  return Destination{{*commit, names[1], fmt::format("the upstream of {}", branch)},
                     std::string(remote),
                     remote == branch};
}

std::optional<Base> findBase(const Repository &user, const std::string &tip,
                             const std::optional<Destination> &destination) {
  auto main = newestMainBranch(user);
  if (destination && (!main || (!isPublishedCopy(user, tip, *destination, *main) &&
                                !lagsBehind(user, tip, destination->base, *main))))
    return destination->base;
  if (main)
    return main;
  for (const char *branch : {"main", "master"})
    if (const auto commit = user.tryResolve(fmt::format("refs/heads/{}", branch));
        commit && !isAncestor(user, tip, *commit))
      return Base{*commit, branch, "your own branch, as no remote has a main branch"};
  return std::nullopt;
}

} // namespace culprit
