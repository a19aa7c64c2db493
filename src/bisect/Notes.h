#pragma once

#include "bisect/Verdicts.h"

namespace culprit {

/// What a person should know beside the conclusion, and what to try next, in whole sentences.
Strings notesOn(const Conclusion &conclusion, const RangeTrials &trials, Experiment &experiment,
                const Finding &finding, const Verdicts &given);

} // namespace culprit
