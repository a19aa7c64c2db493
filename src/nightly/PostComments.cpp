#include "nightly/Night.h"

#include "ci/GitHubComment.h"
#include "report/Document.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// Null unless the evidence is good enough to tell a commit's author.
const CommitSummary *provenCulprit(const Finding &finding) {
  const auto &verdict = finding.verdict;
  const bool proven = verdict && verdict->status == Status::Found &&
                      verdict->proof != Proof::Revert && verdict->commits.size() == 1;
  return proven && verdict->commits[0].pullRequest != 0 ? verdict->commits.data() : nullptr;
}

/// The problems that one commit caused.
using Charges = std::vector<Finding *>;

std::vector<std::pair<CommitSummary, Charges>> chargesOf(Report &report) {
  std::vector<std::pair<CommitSummary, Charges>> all;
  for (Finding &finding : report.findings) {
    const CommitSummary *commit = provenCulprit(finding);
    if (commit == nullptr)
      continue;
    const auto known =
        std::ranges::find_if(all, [&](auto &one) { return one.first.id == commit->id; });
    (known != all.end() ? *known : all.emplace_back(*commit, Charges())).second.push_back(&finding);
  }
  return all;
}

} // namespace

void checkPosting(const NightlyOptions &options) {
  static const Regex ownerAndName(R"(^[\w.-]+/[\w.-]+$)");
  if (!ownerAndName.matches(options.githubRepository))
    throw Error("--github-repo takes OWNER/NAME, such as llvm/llvm-project");
  if (options.post && !GitHub(options.githubApi, options.githubRepository).hasToken())
    throw Error("--post needs a token; set GITHUB_TOKEN, or run 'gh auth login'");
}

void postComments(Night &night) {
  const NightlyOptions &options = night.options;
  const GitHub github(options.githubApi, options.githubRepository);
  int written = 0;
  for (const auto &[commit, charges] : chargesOf(night.report)) {
    std::vector<Finding> findings;
    for (const Finding *finding : charges)
      findings.push_back(*finding);
    const std::string body = toMarkdown(describeForPullRequest(findings), mostCommentBytes);
    StoredComment comment = night.history.comment(options.githubRepository, commit.pullRequest);
    // Nobody needs to hear for the first time of a problem that is gone.
    if (comment.digest.empty() && findings[0].problem.value().state == ProblemState::Fixed)
      continue;
    try {
      if (comment.digest != digest({body})) {
        if (written == options.mostComments)
          throw Error("--max-comments is reached; a later run writes it");
        comment = {digest({body}), postComment(github, commit.pullRequest, commit.id, body)};
        ++written;
        night.history.saveComment(options.githubRepository, commit.pullRequest, comment);
      }
    } catch (const Error &error) {
      night.sweep.leftOut.push_back(
          fmt::format("the comment on #{}: {}", commit.pullRequest, error.what()));
    }
    for (Finding *finding : charges)
      finding->problem.value().commentUrl = comment.url;
  }
}

} // namespace culprit
