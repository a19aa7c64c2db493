#pragma once

#include "bisect/Verdicts.h"

namespace culprit {

/// Adds what a person should know beside the conclusion, and what to try next, in whole sentences.
void addNotes(const Conclusion &conclusion, const RangeTrials &trials, Experiment &experiment,
              const Finding &finding, const Verdicts &given, Verdict &verdict);

} // namespace culprit
