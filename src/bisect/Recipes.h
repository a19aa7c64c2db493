#pragma once

#include "bisect/Jobs.h"
#include "build/Workspace.h"

namespace culprit {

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
