#include "history/Recall.h"

#include "explain/Explain.h"

namespace culprit {

void bringUpToDate(const Context &context, Finding &finding) {
  if (!finding.verdict || finding.verdict->guiltyCommit() == nullptr)
    return;
  Verdict &verdict = *finding.verdict;
  const Problem problem = finding.problem.value_or(Problem());
  verdict.revertedBy.reset();
  if (const std::string guilty = verdict.guiltyCommit()->id;
      context.repository && context.repository->has(guilty)) {
    const Repository &repository = *context.repository;
    // A job that only fetches never moves HEAD.
    std::string tip = guilty;
    for (const std::string &name : Strings{problem.bad, problem.fixed, "HEAD", "origin/main"})
      if (const auto id = name.empty() ? std::nullopt : repository.tryResolve(name);
          id && isAncestor(repository, tip, *id))
        tip = *id;
    Strings files;
    for (const GuiltyHunk &hunk : verdict.hunks)
      addOnce(files, hunk.path);
    describeLaterCommits(repository, repository.commit(guilty), tip, files, verdict);
  }
  if (verdict.diagnosis && (verdict.revertedBy || problem.state == ProblemState::Fixed))
    verdict.diagnosis->fix.clear();
}

} // namespace culprit
