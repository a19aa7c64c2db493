#pragma once

#include "culprit/model/Report.h"
#include "triage/Context.h"

namespace culprit {

/// The values of --good and --bad.
struct Ends {
  std::string good;
  std::string bad;
};

/// Sets the origin's ends to full commit ids, from the options, the log or the pull request's
/// commit. An end stays empty where nothing gives it. With `required`, the bad end defaults to
/// HEAD, and a revision that the clone lacks is an error instead of a notice.
void resolveRange(const Context &context, const Ends &options, bool required, Report &report);

} // namespace culprit
