#pragma once

#include "bisect/CommitSeries.h"
#include "bisect/Jobs.h"
#include "build/Workspace.h"

namespace culprit {

/// The range to search, whose ends also go into the report's origin. Opens the workspace, in which
/// uncommitted work and premerge's merge become commits. Throws Error for a pull request whose code
/// the user does not trust.
CommitRange chooseRange(const Context &context, const BisectOptions &options,
                        std::optional<Workspace> &workspace, Report &report);

/// The verdict that the history gave the finding, if that answers the question; or one that says
/// that the test needs hardware which is not here.
std::optional<Verdict> verdictWithoutSearch(const Finding &finding, const BisectOptions &options,
                                            const CommitRange &range, const Rules &rules);

/// Builds the jobs here in one configuration after another, cheapest first. A cheaper one must
/// never be why a failure has no culprit, so such a failure goes on to the next.
Answers decideHere(const Request &request, const std::vector<Job> &jobs, Workspace &workspace,
                   Strings &notices);

/// What a bisection would do, and about how long it would take. Builds nothing.
Strings planOf(const RangeTrials &trials, const std::vector<Suspect> &suspects,
               const Workspace &workspace, const Recipe &recipe,
               const CommitSeriesOptions &options);

/// Gives the verdict the command that bisects its job again. If the report is published, whatever
/// the user typed that may hold a secret is taken out of the verdict, and the command asks for it
/// in variables.
void addRepeatCommand(const Request &request, const Job &job, Verdict &verdict);

/// Makes the configurations in which some jobs can be built. Each is empty where it would change
/// nothing, or could not help. `last` is the one that they have been tried in.
struct Recipes {
  const Request &request;
  const std::vector<Job> &jobs;
  Workspace &workspace;
  const Recipe *last = nullptr;
  /// Says what this machine cannot try.
  Strings notes;

  std::optional<Recipe> users();
  /// The same, unless the range may change a default.
  std::optional<Recipe> usersAsItIs() { return changedScripts().empty() ? users() : std::nullopt; }
  /// The user's build, with the settings that only repeat a default left to each commit.
  std::optional<Recipe> usersChoices();
  std::optional<Recipe> lean();
  std::optional<Recipe> full();
  std::optional<Recipe> core();
  // These make `last` more like the bot in one way, for a single job.
  std::optional<Recipe> readOnlySource();
  std::optional<Recipe> botsFolders();
  std::optional<Recipe> botsHost();
  std::optional<Recipe> reverseIteration();

  /// The text, before and after, of each file that CMake may read and that the range changes in
  /// more than its list of sources.
  std::string changedScripts() const;

private:
  std::vector<Failure> failures() const;
  std::vector<Needs> needs() const;
  Recipe variation(Recipe::Kind kind, std::string description) const;
  bool checksText() const;
};

} // namespace culprit
