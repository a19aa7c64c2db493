#include "history/LitMarks.h"
#include "Testing.h"

using namespace culprit;

namespace {

std::string effectOn(const SweptBuilder &builder, const std::string &mark) {
  const auto disables = disablesOn(builder, mark, defaultRules());
  if (!disables)
    return "unknown";
  return *disables ? "disabled" : "runs";
}

} // namespace

TEST_CASE("a mark is judged by what is known of the builder, and no further") {
  const SweptBuilder bare = {.name = "bot"};
  CHECK(effectOn(bare, "XFAIL: *") == "disabled");
  CHECK(effectOn(bare, "UNSUPPORTED: some-feature || true") == "disabled");
  CHECK(effectOn(bare, "REQUIRES: asserts, false") == "disabled");
  CHECK(effectOn(bare, "UNSUPPORTED: system-windows") == "unknown");
  CHECK(effectOn({.name = "lldb-remote-linux-win"}, "XFAIL: system-linux") == "unknown");
  CHECK(effectOn({.name = "x86_64-linux"}, "XFAIL: target=powerpc{{.*}}") == "unknown");

  SweptBuilder bot = {.name = "clang-x86_64-debian-fast"};
  bot.configuration = {true, {"-DLLVM_ENABLE_ASSERTIONS=ON", "-DLLVM_TARGETS_TO_BUILD=X86"}};
  for (const std::string mark :
       {"UNSUPPORTED: system-windows, system-aix", "REQUIRES: !system-darwin && asserts",
        "XFAIL: target=powerpc{{.*}}", "XFAIL: target={{.*}}-zos{{.*}}",
        "UNSUPPORTED: (asan || msan) && system-darwin", "REQUIRES: x86-registered-target"})
    CHECK_MESSAGE(effectOn(bot, mark) == "runs", mark);
  for (const std::string mark : {"UNSUPPORTED: asan, system-linux", "REQUIRES: system-windows",
                                 "REQUIRES: amdgpu-registered-target", "XFAIL: !(!asserts)"})
    CHECK_MESSAGE(effectOn(bot, mark) == "disabled", mark);
  for (const std::string mark :
       {"UNSUPPORTED: system-windows, asan", "XFAIL: target={{(arm|x86_64)-.*(linux|aix).*}}",
        "UNSUPPORTED: system-windows \\", "XFAIL: (system-aix", "XFAIL:"})
    CHECK_MESSAGE(effectOn(bot, mark) == "unknown", mark);
  CHECK(effectOn(bot, "XFAIL: " + std::string(100'000, '(')) == "unknown");

  bot.configuration.kept = {"-DLLVM_DEFAULT_TARGET_TRIPLE=powerpc64-ibm-aix"};
  CHECK(effectOn(bot, "XFAIL: target=powerpc{{.*}}") == "unknown");
  CHECK(effectOn(bot, "XFAIL: target=x86_64{{.*}}") == "runs");
}
