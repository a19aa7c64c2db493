#pragma once

#include "sys/Files.h"

namespace culprit {

/// Ends every process of a POSIX session when it goes out of scope. A process group is not
/// enough: Ninja puts each compiler in a group of its own. A daemon that left the session is ended
/// too.
class Session {
public:
  /// `record`, unless empty, holds the id for as long as the session may have processes.
  explicit Session(fs::path record);
  ~Session();
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;

  /// `leader` has just been started.
  void begin(int leader);

private:
  int id = 0;
  std::int64_t startedAt = 0;
  fs::path record;
};

/// Ends what a killed culprit left running. Ids are reused, so a process counts only if it is in
/// the recorded session and works below `directory`.
void endLeftovers(const fs::path &record, const fs::path &directory);

} // namespace culprit
