#pragma once

#include "ci/Buildbot.h"

namespace culprit {

/// The builder that scripts/buildbot/culprit_builder.py defines, driven through the REST API.
class ForcedBuilds {
public:
  /// `url` is the builder's page, or its master's. Logs in where the environment says how.
  ForcedBuilds(const std::string &url, const fs::path &workDirectory);

  /// How many of the builder's workers are connected.
  size_t workers();
  /// Returns the id of the build request.
  std::int64_t force(const std::string &revision, const std::string &report);
  void cancel(std::int64_t request);

  struct Finished {
    std::string page;
    /// Of the step that runs culprit. Empty where the build did not get that far.
    std::string output;
  };

  /// Empty while the request is waiting or building, which includes Buildbot's own retry after a
  /// lost worker.
  std::optional<Finished> poll(std::int64_t request);

  std::string identity() const { return master.base() + builder.name; }

private:
  bool hasLostWorker(std::int64_t request);

  Buildbot master;
  BotBuilder builder;
};

} // namespace culprit
