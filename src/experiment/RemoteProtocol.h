#pragma once

#include "culprit/model/Origin.h"
#include "experiment/Trial.h"
#include "model/RunResult.h"

namespace culprit {

// What `bisect --remote` and `probe --runs` say to each other. docs/formats.md describes it.

/// A JSON report of the one failure to look for.
std::string reportFor(const Failure &failure, const BotConfiguration &bot);
/// That report, asking for these trials.
std::string withTrials(const std::string &report, const std::vector<Trial> &trials);
/// Empty for any text that asks for none. Throws Error for trials that may not be run.
std::vector<Trial> trialsIn(const std::string &request, const Tree &tip, const Rules &rules);

/// `index` is the run's place among the trials that were asked for.
std::string runLine(const RunResult &result, const Trial &trial, size_t index);
std::vector<RunResult> runsIn(std::string_view output);

} // namespace culprit
