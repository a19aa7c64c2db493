#include "nightly/Nightly.h"

#include "ci/GitHub.h"
#include "explain/Explain.h"
#include "history/Recall.h"
#include "report/Document.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Null unless the evidence is good enough to tell a commit's author.
const CommitSummary *provenCulprit(const Finding &finding) {
  const auto &verdict = finding.verdict;
  const bool proven = verdict && verdict->status == Status::Found && verdict->proof &&
                      verdict->proof != Proof::Revert && verdict->proof != Proof::Transplant &&
                      !verdict->laterUnchecked && verdict->commits.size() == 1;
  return proven && verdict->commits[0].pullRequest != 0 ? verdict->commits.data() : nullptr;
}

/// The problems that one commit caused.
using Charges = std::vector<Finding *>;

std::vector<std::pair<CommitSummary, Charges>> chargesOf(Night &night) {
  std::vector<std::pair<CommitSummary, Charges>> all;
  for (Finding &finding : night.report.findings) {
    // The comment for a verdict that was overruled has to be taken back.
    const Problem &problem = finding.problem.value();
    const Finding bisected = {.verdict = problem.mark.overruled
                                             ? night.history.problem(problem.id).verdict
                                             : finding.verdict};
    const CommitSummary *commit = provenCulprit(bisected);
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
  for (const auto &[commit, charges] : chargesOf(night)) {
    std::vector<Finding> findings;
    for (const Finding *finding : charges) {
      if (finding->problem.value().mark.overruled)
        continue;
      Finding &told = findings.emplace_back(*finding);
      bringUpToDate(night.context, told);
      // It names the newest commit, so the comment would be edited every night.
      told.verdict.value().afterwards.reset();
    }
    const std::string body =
        findings.empty() ? "An owner of the bots has overruled culprit's verdict, so this pull "
                           "request is no longer blamed.\n"
                         : toMarkdown(describeForPullRequest(findings), mostCommentBytes);
    StoredComment comment = night.history.comment(options.githubRepository, commit.pullRequest);
    // Nobody needs to hear for the first time of a problem that is gone, or in an owner's hands.
    if (comment.digest.empty() && std::ranges::all_of(findings, [](const Finding &finding) {
          const Problem &problem = finding.problem.value();
          return problem.state >= ProblemState::Vanished || problem.mark.silences();
        }))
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
