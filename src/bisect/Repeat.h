#pragma once

#include "bisect/Jobs.h"

namespace culprit {

/// Gives the verdict the command that bisects its job again. If the report is published, whatever
/// the user typed that may hold a secret is taken out of the verdict, and the command asks for it
/// in variables.
void addRepeatCommand(const Request &request, const Job &job, Verdict &verdict);

} // namespace culprit
