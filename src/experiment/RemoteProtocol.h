#pragma once

#include "culprit/model/Origin.h"
#include "experiment/Trial.h"

namespace culprit {

// What `bisect --remote` and `probe --runs` say to each other. docs/formats.md describes it.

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
