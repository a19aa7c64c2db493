#pragma once

#include "text/Text.h"

namespace culprit {

/// culprit starts itself with this option and a name, for the few jobs that need a process of their
/// own. cli/Main.cpp has the table of names.
constexpr std::string_view subprogramOption = "--internal";

/// The start of such a command line. It holds for as long as this process lives.
Strings subprogram(std::string name);

/// Runs a command with this process's own streams and environment, and waits for it. Returns its
/// status as a shell would.
int runInForeground(const Strings &command);

/// What a command and its children have used.
struct Resources {
  double cpuSeconds = 0;
  double elapsedSeconds = 0;
  /// Of the largest process.
  double peakBytes = 0;
  /// In user mode. It is 0 where the kernel has no counter to give.
  double instructions = 0;
};

/// The subprogram "resources". Its arguments are a file, which gets the Resources, and a command.
/// A child of culprit itself would count culprit's memory as its own.
int runAndCountResources(const Strings &arguments);
Resources readResources(const std::string &file);

} // namespace culprit
