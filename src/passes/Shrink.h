#pragma once

#include "culprit/model/Failure.h"
#include "sys/Process.h"
#include <array>
#include <variant>

namespace culprit {

/// Why an input cannot be reduced. It follows "because".
struct Irreducible {
  std::string reason;
};

/// The change of a number that a smaller input has to keep.
struct KeptChange {
  std::string measure;
  std::string function;
  double change = 0;
  /// The values of --rules.
  Strings rules;
};

/// An input on which a script behaves differently with two folders of tools.
struct Reducible {
  std::string text;
  /// ".ll" or ".mir". The script reads the file of this name after "input".
  std::string extension;
  std::string script;
  /// Those of the passing side, and of the failing side.
  std::array<fs::path, 2> tools;
  Failure failure;
  std::optional<KeptChange> number;

  ProcessResult runOn(const std::string &input, size_t side) const;
};

/// Shrinks the input with llvm-reduce, for as long as the two sides differ on it as before.
std::variant<std::string, Irreducible> shrink(const Reducible &subject, const fs::path &reducer);
/// An llvm-reduce that is installed or in one of these folders of tools, and is of that release
/// unless `major` is "". Empty where there is none.
fs::path findReducer(const std::vector<fs::path> &folders, const std::string &major);

/// The subprogram "keeps-change", which llvm-reduce asks about each smaller input.
int keepsChange(const Strings &arguments);

} // namespace culprit
