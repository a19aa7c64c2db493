#pragma once

#include "bisect/Jobs.h"
#include "build/Workspace.h"
#include "git/CommitRange.h"

namespace culprit {

/// The ways to build a range's commits, cheapest first. A cheaper one must never be why a failure
/// has no culprit, so such a failure goes on to the next.
struct Recipes {
  const Context &context;
  const BuildOptions &options;
  const std::string &buildDirectory;
  const BotConfiguration &bot;
  const Tree &badEnd;
  const CommitRange &range;
  const std::vector<Job> &jobs;
  const std::optional<std::string> &pinned;
  Workspace &workspace;

  Recipe first(bool dryRun) const;
  /// The recipe to try after `last` gave this verdict, if another may give a better one.
  std::optional<Recipe> after(const Recipe &last, const Verdict &verdict) const;
  /// For a failure that `last` does not show: ways to be more like the bot, cheapest first. Adds a
  /// note for each that this machine cannot try.
  std::vector<Recipe> variationsOf(const Recipe &last, const Job &job, Strings &notes) const;

private:
  Recipe full() const;
  /// The full one, where nothing can be left out.
  Recipe lean() const;
  /// The user's build, with the settings that only repeat a default left to each commit.
  std::optional<Recipe> withOwnDefaults(const Recipe &users) const;
};

} // namespace culprit
