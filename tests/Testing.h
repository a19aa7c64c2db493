#pragma once

#include "rules/Rules.h"

#include <doctest/doctest.h>

#include <ostream>

namespace culprit {

inline const Rules &defaultRules() {
  static const Rules rules = Rules::load();
  return rules;
}

} // namespace culprit

namespace doctest {

template <> struct StringMaker<culprit::Strings> {
  static String convert(const culprit::Strings &strings) {
    return ("[" + culprit::join(strings, ", ") + "]").c_str();
  }
};

} // namespace doctest
