#include "Testing.h"
#include "locate/Hints.h"

using namespace culprit;

namespace {

std::string hintForAssertion(const std::string &test, const std::string &command,
                             const std::string &file) {
  const Failure failure = {
      .kind = FailureKind::Crash, .test = test, .file = file, .command = command};
  const auto hints = hintsFor({{}, failure, {}, defaultRules(), nullptr, nullptr, nullptr, {}});
  REQUIRE(hints.size() == 1);
  return hints[0].why;
}

} // namespace

TEST_CASE("an assertion in a test's own program is not the tool's death, however it is started") {
  for (const char *command : {"clang a.c -o /b/Output/a.c.tmp && env THREADS=2 /b/Output/a.c.tmp 3",
                              "/b/Output/a.c.tmp/main --fast", "timeout 10 /b/Output/a.c.tmp",
                              "not --crash /b/Output/a.c.tmp 1 2>&1 | FileCheck a.c",
                              "qemu-arm -L /sysroot /b/Output/a.c.tmp", "/b/bin/lli a.ll"})
    CHECK_MESSAGE(hintForAssertion("X :: a.c", command, "a.c") ==
                      "the program that the test built died when it ran",
                  std::string(command));
  CHECK(contains(hintForAssertion("", "", "libcxx/test/std/a.pass.cpp"), "test's own program"));
}

TEST_CASE("an assertion in a tool is the tool's death, whatever it reads") {
  for (const auto &[command, file] :
       {std::pair("/b/bin/lli a.ll", "llvm/lib/IR/Value.cpp"),
        {"/b/bin/lli a.ll", ""},
        {"not --crash llvm-nm /b/Output/a.c.tmp", ""},
        {"env A=1 llvm-nm /b/Output/a.c.tmp", ""},
        {"mlir-opt a.mlir", "mlir/test/lib/Pass/TestPassManager.cpp"}})
    CHECK_MESSAGE(hintForAssertion("X :: a.c", command, file) == "the tool itself died",
                  std::string(command));
}
