#pragma once

#include "cli/Verdicts.h"
#include "experiment/Inquiry.h"

namespace culprit {

/// One failure to be bisected.
struct Job {
  Finding *finding;
  Check check;
};

/// A job whose bad end did not plainly show the reported failure, and what it showed instead.
struct Doubt {
  Job job;
  Failure reported;
  std::string symptom;
};

/// Joins the search, the probes and the diagnosis for the failures of one build, which share the
/// states that it builds.
class Bisection {
public:
  Bisection(const Context &context, Prober &prober, const Origin &origin,
            std::optional<std::string> pinned);

  /// Gives each job's finding its verdict. After an interruption, the rest get `interrupted`.
  std::vector<Doubt> run(const std::vector<Job> &jobs, const CommitRange &range);

private:
  /// `later` are the inquiries still to come, whose tests run wherever this one builds.
  Verdict decide(Inquiry &inquiry, const Finding &finding, const std::vector<Inquiry *> &later);
  Verdict explainAbsence(Inquiry &inquiry) const;
  /// Sets `searched` where it finds a good end.
  Verdict extendBackwards(const Inquiry &inquiry, const Finding &finding, Verdict verdict,
                          std::optional<CommitRange> &searched);
  void convict(Inquiry &inquiry, const SearchResult &result, const Finding &finding,
               Verdict &verdict) const;

  const Context &context;
  Prober &prober;
  const Origin &origin;
  std::optional<std::string> pinned;
};

/// Bisects the report's failures between its origin's ends, or those that the options name. Returns
/// whether each got an answer.
bool bisectReport(const Context &context, Report &report);

/// Runs a Bisection, and runs it again without any shortcut that may have decided a verdict.
void bisectLocally(const Context &context, Workspace &workspace, const std::vector<Job> &jobs,
                   const CommitRange &range, const std::optional<std::string> &pinned,
                   Report &report);

/// What Bisection::run does, but on the workers of --remote.
void bisectRemotely(const Context &context, const std::vector<Job> &jobs, const CommitRange &range,
                    const Origin &origin);

/// What a bisection would do, and about how long it would take. Builds nothing.
Strings planOf(const Context &context, Inquiry &inquiry, const Finding &finding);

/// `bisect --toolchain`.
int bisectToolchains(const Context &context);

/// The merge that premerge tested, made again in the workspace. Sets the origin's ends to its base
/// and to it.
void rebuildMerge(const Context &context, const Workspace &workspace, Origin &origin);

} // namespace culprit
