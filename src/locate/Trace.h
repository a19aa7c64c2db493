#pragma once

#include "git/Repository.h"
#include "locate/Outline.h"

#include <unordered_map>

namespace culprit {

/// Which functions of its tools a test ran. Inlined functions and data do not show, so it orders
/// suspects and files, and never excludes one.
class Trace {
public:
  /// From the text of Tracing::file.
  explicit Trace(std::string_view listing = "");

  size_t functionsRun() const { return ran; }
  /// The functions of a C++ file that ran, or were inlined into one that did.
  Strings functionsRunIn(std::string_view text) const;
  /// From 1, for a commit that changes a function that ran, to -1, for one that changes only code
  /// that did not. It is 0 where the trace cannot say.
  double reachOf(const Repository &repository, const std::vector<FileChange> &changes) const;
  /// The same for a change to one C++ file.
  double reachOf(const std::string &before, const std::string &after, bool isHeader) const;

  /// False only where the changes add definitions that nothing runs, or edit functions that did
  /// not run. An empty trace has seen no function stay idle.
  bool mayBeChangedBy(const Repository &repository, const std::vector<FileChange> &changes) const;

private:
  bool mayBeChangedBy(const std::string &before, const std::string &after, bool isHeader) const;
  /// The same scale, for each of the definitions.
  std::vector<double> reachOf(const std::vector<Definition> &definitions, bool isHeader) const;

  /// By the names that Definition has. Overloads count as one.
  std::unordered_map<std::string, bool> functions;
  size_t ran = 0;
};

} // namespace culprit
