#pragma once

#include "git/Repository.h"
#include "locate/Outline.h"

#include <functional>
#include <unordered_map>

namespace culprit {

using NameTest = std::function<bool(std::string_view)>;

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
  /// not run. An empty trace has seen no function stay idle. An #ifdef anywhere may be waiting for
  /// a new macro, so that counts unless `isNamedOnce` finds nothing but its definition.
  bool mayBeChangedBy(const Repository &repository, const std::vector<FileChange> &changes,
                      const NameTest &isNamedOnce = {}) const;
  /// The same for a change to one C++ file.
  bool mayBeChangedBy(const std::string &before, const std::string &after, bool isHeader,
                      const NameTest &isNamedOnce) const;

  /// Whether the change to a C++ file edits something that the run is seen to use: a function that
  /// ran, or data or an inlined function that such a function names. `isUsed` looks for a header's
  /// name in the files that include it. What is merely added, such as a declaration, is not used.
  bool isReachedBy(const Repository &repository, const FileChange &change,
                   const NameTest &isUsed) const;
  /// The same for two texts. `isUsed` is empty unless they are a header's.
  bool isReachedBy(const std::string &before, const std::string &after,
                   const NameTest &isUsed) const;
  /// Whether something that ran has this name in its definition in the text.
  bool ranMentionOf(std::string_view name, std::string_view text) const;
  /// Whether the class, or the class of this member, has functions and none of them ran.
  bool isIdle(std::string_view name) const;

private:
  struct Touch;

  std::vector<Touch> touchesOf(const std::string &before, const std::string &after,
                               bool isHeader) const;
  /// The same scale, for each of the definitions.
  std::vector<double> reachOf(const std::vector<Definition> &definitions, bool isHeader) const;

  /// By the names that Definition has. Overloads count as one.
  std::unordered_map<std::string, bool> functions;
  std::unordered_map<std::string, bool> scopes;
  size_t ran = 0;
};

} // namespace culprit
