#pragma once

#include "bisect/BisectOptions.h"

namespace culprit {

/// One failure to be bisected.
struct Job {
  Finding *finding;
  Check check;
  /// Other tests whose failures read the same. Different commits may still have caused them.
  std::vector<Job> alike;
};

/// The first failure of each problem that can be run. Says in the report what it leaves out.
std::vector<Job> chooseJobs(const Context &context, const BisectOptions &options, const Tree &tree,
                            Report &report);
/// The jobs, and those that are like them.
std::vector<Job> withAlike(const std::vector<Job> &jobs);

/// The text that --pin-test names, if it is given.
std::optional<std::string> pinnedText(const Context &context, const std::string &pin,
                                      const std::vector<Job> &jobs);

/// The command that bisects this job again. It works in anyone's checkout, so it has no path of
/// this machine's but those that the user gave.
std::string repeatCommand(const CommonOptions &common, const BisectOptions &options,
                          const Origin &origin, const Job &job);

} // namespace culprit
