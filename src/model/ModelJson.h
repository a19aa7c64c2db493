#pragma once

#include "culprit/model/Failure.h"
#include "culprit/model/Origin.h"
#include "culprit/model/Problem.h"
#include "text/Json.h"

namespace culprit {

// The forms that reports print and that stored files hold.

Json toJson(const Failure &failure);
Failure failureFromJson(const Json &json);

// The forms that reports print and that the history holds.
Json toJson(const CommitSummary &commit);
Json toJson(const Verdict &verdict);
Verdict verdictFromJson(const Json &json);

CommitSummary commitFromJson(const Json &json);

// The forms that reports print and that the history holds.
Json toJson(const Problem &problem);
Problem problemFromJson(const Json &json);
Json toJson(const BotConfiguration &configuration);
BotConfiguration configurationFromJson(const Json &json);

Json toJson(const Mark &mark);
Mark markFromJson(const Json &json);

} // namespace culprit
