#pragma once

#include "text/Text.h"

#include <set>

namespace culprit {

/// A function, a variable or the like, at the level of a namespace or a class.
struct Definition {
  /// After the innermost class or named namespace, if there is one: "Module::getFunction".
  std::string name;
  int firstLine = 0;
  int lastLine = 0;
  bool isFunction = false;
  std::set<std::string, std::less<>> mentions;

  std::string_view baseName() const;
};

/// The definitions of a C++ file, found by its braces alone. That needs no flags and no headers, so
/// it works at any commit, and a macro may mislead it.
std::vector<Definition> outlineOf(std::string_view text);

/// The text with comments blanked out, and every line where it was.
std::string withoutComments(std::string_view text);

} // namespace culprit
