#pragma once

#include <stdexcept>

namespace culprit {

/// The command cannot go on. The message is one line: the cause, then the way out.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// The host is at fault (disk, memory, a killed compiler), so nothing follows about any commit.
class MachineTrouble : public Error {
public:
  using Error::Error;
};

/// A signal or a deadline stopped the work.
class Interrupted : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace culprit
