#pragma once

#include "culprit/model/Verdict.h"
#include "text/Json.h"

namespace culprit {

// The forms that reports print and that the history holds.
Json toJson(const CommitSummary &commit);
Json toJson(const Verdict &verdict);
Verdict verdictFromJson(const Json &json);

CommitSummary commitFromJson(const Json &json);

} // namespace culprit
