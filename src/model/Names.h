#pragma once

#include <string_view>

namespace culprit {

/// The value, up to `last`, that `nameOf` gives this name. `last` where none has it.
template <typename Enum> Enum valueNamed(std::string_view name, Enum last) {
  for (int value = 0; value < static_cast<int>(last); ++value)
    if (nameOf(static_cast<Enum>(value)) == name)
      return static_cast<Enum>(value);
  return last;
}

} // namespace culprit
