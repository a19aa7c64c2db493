#pragma once

#include "check/Base.h"

namespace culprit {

/// One of the lines that git gives a pre-push hook.
struct PushedRef {
  std::string localRef;
  std::string commit;
  std::string remoteRef;
  /// Where the remote's ref stands now. It is all zeros for a new one.
  std::string remoteCommit;
};

/// Whether standard input is a pipe that starts with such a line. It takes nothing from the pipe,
/// which may be feeding a shell loop, and does not wait for one that stays silent.
bool isPushOnStandardInput();

/// Each commit once, without deletions, tags and notes. Throws Error for any other kind of line.
std::vector<PushedRef> readPushFromStandardInput();

/// The branch that it updates, or else the upstream of its own.
std::optional<Destination> destinationOf(const Repository &user, const PushedRef &ref);

} // namespace culprit
