#pragma once

#include "log/LogReader.h"

namespace culprit {

/// Notes which compiler and linker a failed build command's lines show, unless `log` knows already.
void noteToolchain(const Strings &lines, ParsedLog &log);

} // namespace culprit
