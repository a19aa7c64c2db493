#include "log/Toolchain.h"

#include <array>

namespace culprit {
namespace {

struct Sign {
  const char *family;
  Regex pattern;
};

template <size_t Size>
void note(const std::array<Sign, Size> &signs, const Strings &lines, std::string &family) {
  for (const Sign &sign : signs)
    if (family.empty() &&
        std::ranges::any_of(lines, [&](auto &line) { return sign.pattern.matches(line); }))
      family = sign.family;
}

} // namespace

void noteToolchain(const Strings &lines, ParsedLog &log) {
  static const std::array<Sign, 3> compilers = {{
      {"msvc", Regex(R"([/\\ ]cl\.exe |: (?:fatal )?error (?:C|LNK)\d)")},
      {"clang", Regex(R"((?:^|[/ ])clang(?:\+\+)?(?:-\d+)?(?: -|: error)|^\d+ errors? generated)")},
      {"gcc",
       Regex(R"((?:^|[/ -])g(?:\+\+|cc)(?:-\d+)?(?: -|: )|^cc1plus: |^collect2: |: In function )")},
  }};
  static const std::array<Sign, 4> linkers = {{
      {"lld", Regex(R"(-fuse-ld=lld|\bld\.lld: )")},
      {"mold", Regex(R"(-fuse-ld=mold|\bmold: )")},
      {"gold", Regex(R"(-fuse-ld=gold|\bld\.gold: |: error: undefined reference)")},
      {"bfd", Regex(R"(-fuse-ld=bfd|/ld(?:\.bfd)?: )")},
  }};
  note(compilers, lines, log.compiler);
  note(linkers, lines, log.linker);
}

} // namespace culprit
