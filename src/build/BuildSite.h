#pragma once

#include "sys/Process.h"

namespace culprit {

class WarmStart;

/// A checkout, its build folder, and how commands run there.
struct BuildSite {
  fs::path source;
  fs::path build;
  /// A folder of culprit's own, for lit's result file and Python's compiled files.
  fs::path scratch;
  /// Every command and its output are appended here.
  fs::path log;
  /// See Command::sessionFile.
  fs::path sessionFile;
  /// The user's own build folder, in which culprit removes as little as it can.
  bool borrowed = false;
  /// Leads the status line.
  std::string label;
  /// Null where there is no build of the user's to take objects from.
  WarmStart *warmStart = nullptr;
  std::optional<Tracing> tracing;
  /// Commands cannot write to what is marked read-only.
  bool readOnlySource = false;
  /// A build of the user's that has the Clang which compiles this one, or an empty path.
  fs::path borrowedFirstStage;
  /// The file that gets the Resources of each command, or an empty path.
  fs::path resources;
  /// What the log calls the test's suite, which picks one of its variants.
  std::string suiteName;

  /// Runs an isolated command, logs it, and returns its output in `output`.
  ProcessResult runLogged(Command command) const;
  /// Throws MachineTrouble where the disk is full, since then no failure means anything.
  void requireFreeSpace() const;
};

/// The files below `root`, by relative path. `enters` says which folders to look into.
Strings filesBelow(const fs::path &root, const std::function<bool(std::string_view)> &enters);
bool haveSameContent(const fs::path &left, const fs::path &right);

} // namespace culprit
