#include "triage/Intake.h"

#include "git/CommitRange.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The commit that merged a pull request, by the "(#N)" that ends its subject.
std::string commitOfPullRequest(const Repository &repository, int number) {
  const std::string found = repository.gitWithin(
      10, {"log", "--format=%H", "--max-count=20", "--fixed-strings",
           fmt::format("--grep=(#{})", number), "HEAD", "--branches", "--remotes"});
  std::string oldest;
  // A backport repeats the subject, and a revert quotes it.
  for (const std::string &id : split(found, "\n"))
    if (pullRequestOf(repository.commit(id).subject) == number)
      oldest = id;
  return oldest;
}

/// The pull request's commit, unless the user's good end is not older than that.
std::string badEndOfPullRequest(const Repository &repository, int number, const std::string &good,
                                bool required) {
  std::string commit = commitOfPullRequest(repository, number);
  if (commit.empty() && good.empty() && required)
    throw Error(fmt::format("no commit here ends in '(#{})'; run 'git fetch', pass --bad, or give "
                            "the pull request's URL",
                            number));
  const auto start = good.empty() ? std::nullopt : repository.tryResolve(good);
  if (start && !commit.empty() && (*start == commit || !isAncestor(repository, *start, commit)))
    commit.clear();
  return commit;
}

std::string parentOf(const Repository &repository, const std::string &bad, bool required) {
  const Strings parents = repository.commit(bad).parents;
  if (!parents.empty() && (required || repository.has(parents[0])))
    return repository.resolve(parents[0], "the bad revision's parent");
  if (required)
    throw Error(fmt::format("bad revision {} has no parent, so there is nothing to compare it with",
                            shortId(bad)));
  return "";
}

} // namespace

void resolveRange(const Context &context, const Ends &options, bool required, Report &report) {
  Origin &origin = report.origin;
  if (!context.repository && !required && options.good.empty() && options.bad.empty())
    return;
  const Repository &repository = context.requireRepository();
  const auto resolve = [&](std::string &end, const std::string &given, std::string_view role) {
    if (!given.empty() || (required && !end.empty()))
      end = repository.resolve(given.empty() ? end : given, role);
    else if (const auto id = end.empty() ? std::nullopt : repository.tryResolve(end))
      end = *id;
    else if (!end.empty())
      report.notices.push_back(
          fmt::format("The {} {} is not in this clone, so there are no suspects; run 'git fetch'.",
                      role, shortId(end)));
  };
  if (!options.bad.empty() || !options.good.empty() || !repository.tryResolve(origin.firstBad))
    origin.firstBad.clear();
  resolve(origin.firstBad, "", "first bad revision");
  if (origin.bad.empty() && options.bad.empty() && origin.pullRequest != 0)
    origin.bad = badEndOfPullRequest(repository, origin.pullRequest, options.good, required);
  const bool needsBad =
      origin.bad.empty() && options.bad.empty() && (required || !options.good.empty());
  resolve(origin.bad, needsBad ? "HEAD" : options.bad, "bad revision");
  resolve(origin.good, options.good, "good revision");
  const std::string &newest = origin.firstBad.empty() ? origin.bad : origin.firstBad;
  if (origin.good.empty() && !newest.empty() && repository.tryResolve(newest))
    origin.good = parentOf(repository, newest, required);
}

} // namespace culprit
