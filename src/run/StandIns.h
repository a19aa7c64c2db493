#pragma once

#include "build/BuildSite.h"

namespace culprit {

/// Puts a script in the place of each program that was not built for this trial. A test may reach
/// a program in ways that no RUN line shows, and would then run another commit's, or the system's.
/// The scripts fail, and record that they were called, so that the program can be built.
class StandIns {
public:
  /// `programs` are relative to the build folder. Any that exist are hidden meanwhile.
  StandIns(BuildSite site, const Strings &programs);
  ~StandIns();
  StandIns(const StandIns &) = delete;
  StandIns &operator=(const StandIns &) = delete;

  struct Calls {
    Strings byTest;
    /// lit's configuration tries out programs that few tests need.
    Strings byLit;
  };
  /// The programs that were called since the last time that this was asked.
  Calls takeCalls() const;

  /// Undoes what a killed culprit left in a build folder.
  static void removeFrom(const fs::path &build);

private:
  BuildSite site;
};

} // namespace culprit
