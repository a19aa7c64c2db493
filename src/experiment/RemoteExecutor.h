#pragma once

#include "ci/ForcedBuilds.h"
#include "culprit/model/Origin.h"
#include "experiment/Executor.h"

namespace culprit {

/// Runs trials on a Buildbot's workers, by forcing builds that run `culprit probe`.
class RemoteExecutor : public Executor, private Workers {
public:
  RemoteExecutor(const std::string &url, const fs::path &workDirectory, Repository repository,
                 BotConfiguration bot, double timeoutSeconds);
  /// Cancels the builds that are still under way.
  ~RemoteExecutor() override;
  RemoteExecutor(const RemoteExecutor &) = delete;
  RemoteExecutor &operator=(const RemoteExecutor &) = delete;

  std::vector<RunResult> run(const std::vector<Trial> &trials) override;
  std::string keyOf(const Trial &trial) const override;
  int builds() const override { return finished; }
  void lookFor(const Failure &failure) override;
  size_t runsAtOnce() const override;
  bool takesPatches() const override { return false; }
  Workers *workers() override { return this; }

private:
  struct Forced {
    std::vector<Trial> trials;
    std::int64_t request = 0;
    int attempts = 0;
  };

  size_t beginRound() override;
  void start(const Trial &trial) override;
  void cancel(const Trial &trial) override;
  std::pair<Trial, std::vector<RunResult>> next() override;

  std::string reportOf(const Trial &trial) const;
  void startBuild(const std::vector<Trial> &trials);
  void force(Forced &forced);
  /// Empty while the build is under way.
  std::vector<RunResult> collect(Forced &forced);
  void cancelAll();

  ForcedBuilds builder;
  Repository repository;
  BotConfiguration bot;
  double timeoutSeconds;
  Failure wanted;
  /// By the identity of their first trial.
  std::map<std::string, Forced> underWay;
  int round = 0;
  int finished = 0;
};

} // namespace culprit
