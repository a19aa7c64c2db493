#include "cli/Bisection.h"

#include "build/Shortcuts.h"
#include "run/Lit.h"
#include "sys/Progress.h"

namespace culprit {
namespace {

Recipe recipeFor(const BuildOptions &options, const std::vector<Job> &jobs, const Tree &tree,
                 const Origin &origin, const std::optional<std::string> &pinned,
                 const Rules &rules) {
  std::vector<Failure> failures;
  std::vector<Check> checks;
  for (const Job &job : jobs) {
    failures.push_back(job.finding->failure);
    checks.push_back(job.check);
  }
  return makeRecipe(options, origin.configuration, failures, checks, tree, rules, pinned);
}

} // namespace

void bisectLocally(const Context &context, Workspace &workspace, const std::vector<Job> &jobs,
                   const CommitRange &range, const std::optional<std::string> &pinned,
                   Report &report) {
  const Tree tree = {workspace.repository(), range.bad().id};
  for (const Job &job : jobs)
    if (job.check.kind == Check::Kind::LitTest)
      refuseSpaces(context.workDirectory, pinned.value_or(tree.read(job.check.path).value_or("")),
                   "choose a --work-dir without one");

  BuildOptions build = context.options.build;
  for (std::vector<Job> pending = jobs; !pending.empty();) {
    Prober prober(workspace, recipeFor(build, jobs, tree, report.origin, pinned, context.rules),
                  context.rules, context.options.fresh);
    for (const std::string &notice : prober.recipe().notices)
      addOnce(report.notices, notice);
    if (context.options.dryRun) {
      for (const Job &job : jobs) {
        Inquiry inquiry(prober, range, job.check, job.finding->failure, pinned);
        job.finding->plan = planOf(context, inquiry, *job.finding);
      }
      return;
    }
    for (const Doubt &doubt :
         Bisection(context, prober, report.origin, pinned).run(std::exchange(pending, {}), range)) {
      if (const std::string why = dropShortcut(prober.recipe(), doubt.symptom, build);
          !why.empty()) {
        announce(why);
        doubt.job.finding->failure = doubt.reported;
        pending.push_back(doubt.job);
      }
    }
  }
}

} // namespace culprit
