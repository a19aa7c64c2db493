#include "Testing.h"
#include "log/LogReader.h"

using namespace culprit;

namespace {

Rules rulesWith(std::string_view text) {
  const TemporaryDirectory folder;
  writeFile(folder.path() / "mine.toml", text);
  return Rules::load({folder.path()});
}

} // namespace

TEST_CASE("triples and their aliases select a back end") {
  for (const auto &[triple, name] : {std::pair("amdgcn--", "AMDGPU"),
                                     {"amdgpu9.00-amd-amdhsa", "AMDGPU"},
                                     {"arm64-apple-ios", "AArch64"},
                                     {"thumbv7m-none-eabi", "ARM"},
                                     {"i686", "X86"},
                                     {"x86-64", "X86"},
                                     {"ppc64le", "PowerPC"},
                                     {"s390x-linux", "SystemZ"}}) {
    INFO(triple);
    CHECK(defaultRules().backendFor(triple) == defaultRules().backendNamed(name));
  }
  CHECK(defaultRules().backendFor("gfx900") == nullptr);
}

TEST_CASE("a user's rules of format 1 add to the built-in ones, and come first") {
  const Rules rules =
      rulesWith("version = 1\n[[trouble]]\nname = 'a lost GPU'\npattern = 'GPU fell off'\n"
                "[[suite]]\nname = 'LLVM'\ndirectory = 'mine/test'\n");
  CHECK(rules.suiteNamed("LLVM")->directory == "mine/test");
  CHECK(rules.suiteNamed("Clang")->directory == "clang/test");
  const ParsedLog log = parseLog("the GPU fell off the bus\n", rules);
  REQUIRE(log.failures.size() == 1);
  CHECK(log.failures[0].kind == FailureKind::Infra);
}

TEST_CASE("a mistake in the rules is named with its line") {
  using doctest::Contains;
  CHECK_THROWS_WITH(rulesWith("[[frame]]\npattern = 'x'\npatern = 'y'\n"),
                    Contains("mine.toml:3: unknown key 'patern'"));
  CHECK_THROWS_WITH(rulesWith("[[frame]]\npattern = '('\n"),
                    Contains("mine.toml:2: '(' is not an RE2 pattern"));
  CHECK_THROWS_WITH(rulesWith("[[frame]]\npattern = 3\n"), Contains("must be a string"));
  CHECK_THROWS_WITH(rulesWith("[[frame\n"), Contains("mine.toml:1:"));
  CHECK_THROWS_WITH(rulesWith("version = 2\n"), Contains("upgrade"));
}
