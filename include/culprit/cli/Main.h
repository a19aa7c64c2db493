#pragma once

#include <string>
#include <vector>

namespace culprit {

/// Runs the program. `arguments` are those after its name. Returns the exit status.
int runCommandLine(const std::vector<std::string> &arguments);

} // namespace culprit
