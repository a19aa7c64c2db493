#pragma once

#include "text/Text.h"

namespace culprit {

/// The arguments of clang, opt or llc, by what they are for.
struct CompilerLine {
  /// Reads response files, and looks at which of the words are files in the current folder.
  CompilerLine(const std::string &tool, const Strings &arguments);

  bool has(std::string_view word) const { return isIn(word, words); }
  /// The word that follows the option, or "".
  std::string valueOf(std::string_view option) const;
  /// It runs the linker, on what it compiles or on objects.
  bool links() const;
  /// The file that compiling the source writes, or "" where that is not known.
  std::string outputFor(const std::string &source) const;

  bool isClang;
  Strings words;
  /// Indices of `words`.
  std::vector<size_t> sources;
  bool hasObjects = false;
  /// See Compile.
  Strings options;
};

/// Whether it is a tool that a Mix chooses.
bool isCompilerName(std::string_view name);

} // namespace culprit
