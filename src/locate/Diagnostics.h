#pragma once

#include "locate/SourceIndex.h"

namespace culprit {

/// Clang's messages. Their text stands in TableGen files, and the code knows only their names.
class Diagnostics {
public:
  /// Reads those of the tree's tables that have changed since the last call.
  void read(const Tree &tree, const SourceIndex &index);
  /// The name of the diagnostic that prints `message`, which may be a part of its text, or "".
  std::string nameOf(std::string_view message) const;

private:
  struct Table {
    std::string blob;
    /// Each diagnostic's name, and its number of words.
    std::vector<std::pair<std::string, size_t>> entries;
    std::unordered_map<std::string, std::vector<size_t>> entriesWithWord;
  };
  std::map<std::string, Table> tables;
};

} // namespace culprit
