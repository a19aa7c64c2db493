#pragma once

#include "sys/Files.h"

#include <vector>

namespace culprit {

/// Notices whether any process opens or starts one of some files while it exists.
class OpenedFiles {
public:
  explicit OpenedFiles(const std::vector<fs::path> &files);
  ~OpenedFiles();
  OpenedFiles(const OpenedFiles &) = delete;
  OpenedFiles &operator=(const OpenedFiles &) = delete;

  /// False only if it is known that none was.
  bool any() const;

private:
  int descriptor;
  bool watchesAll = true;
};

} // namespace culprit
