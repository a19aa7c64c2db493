#pragma once

#include "ci/ForcedBuilds.h"
#include "experiment/Executor.h"

namespace culprit {

/// Runs trials on a Buildbot's workers, by forcing builds that run `culprit probe`.
class RemoteExecutor : public Executor, private Workers {
public:
  /// `repository` is the user's, whose history the workers have too. Throws Error for settings that
  /// they would refuse.
  RemoteExecutor(const std::string &url, const fs::path &workDirectory, Repository repository,
                 BotConfiguration bot, const BuildOptions &options, const Rules &rules);
  /// Cancels the builds that are still under way.
  ~RemoteExecutor() override;
  RemoteExecutor(const RemoteExecutor &) = delete;
  RemoteExecutor &operator=(const RemoteExecutor &) = delete;

  Terms termsFor(const Trial &trial, const Question &question) override;
  std::vector<RunResult> run(const std::vector<Trial> &trials, const Question &question) override;
  bool distrust(Doubt /*doubt*/) override { return false; }

private:
  struct Forced {
    std::vector<Trial> trials;
    std::string text;
    std::int64_t request = 0;
    int attempts = 0;
  };

  size_t beginRound() override;
  void start(const Trial &trial, const Question &question) override;
  void cancel(const Trial &trial) override;
  std::pair<Trial, std::vector<RunResult>> next() override;

  void startBuild(const std::vector<Trial> &trials, const Question &question);
  void force(Forced &forced);
  /// Empty while the build is under way.
  std::vector<RunResult> collect(Forced &forced);
  void cancelAll();

  ForcedBuilds builder;
  Repository repository;
  BotConfiguration bot;
  Recipe recipe;
  const Rules &rules;
  /// By the key of their first trial.
  std::map<std::string, Forced> underWay;
  int round = 0;
};

// What `bisect --remote` and `probe --runs` say to each other. docs/remote.md describes it.

/// A JSON report of the one failure to look for, which asks for these trials.
std::string requestFor(const Failure &failure, const BotConfiguration &bot,
                       const std::vector<Trial> &trials);
/// See Terms::formerKey.
std::string formerKeyOf(const std::string &builder, Failure failure, const BotConfiguration &bot,
                        const Trial &trial);

/// Why no worker runs the trial, to follow "because"; or "".
std::string refusalOfWorkers(const Trial &trial, const Rules &rules);
bool areAllowedOnWorkers(const Strings &settings, const Rules &rules);
Strings commitsNamedBy(const Trial &trial);
/// Makes the commits that the trials need in the repository of `tip`, which is culprit's own.
/// Throws Error for a request without trials, or with one that may not be run.
std::vector<Trial> trialsIn(const std::string &request, const Tree &tip, const Rules &rules);

/// `index` is the run's place among the trials that were asked for.
std::string runLine(RunResult result, const Trial &trial, size_t index);
std::vector<RunResult> runsIn(std::string_view output);

} // namespace culprit
