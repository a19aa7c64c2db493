#include "locate/Hints.h"
#include "log/Cases.h"

#include <fmt/format.h>

using namespace culprit;

namespace {

std::vector<Hint> hintsOf(const std::string &log, const std::string &testText = "") {
  const ParsedLog parsed = parse(log);
  REQUIRE(parsed.failures.size() == 1);
  Subject subject;
  subject.test = LitTest::parse("llvm/test/a.ll", testText);
  return hintsFor(
      {subject, parsed.failures[0], parsed.origin, defaultRules(), nullptr, nullptr, nullptr, {}});
}

bool hintsStaleOutput(const std::string &command, const std::string &testText = "") {
  const auto hints =
      hintsOf(fmt::format("******************** TEST 'LLVM :: a.ll' FAILED ********************\n"
                          "Exit Code: 1\nRUN: at line 2: {}\n********************\n",
                          replaceAll(command, "%t", "/b/build/test/Output/a.ll.tmp")),
              testText);
  return !hints.empty() && hints[0].cause == Cause::StaleOutput;
}

} // namespace

TEST_CASE("only a test that expects a file to be absent may suffer from stale output") {
  for (const char *command : {"not /b/bin/llvm-dis -o - %t1", "not ls %t.dwo", "test ! -e %t.map",
                              "not ls %t.dwo 2>&1 | FileCheck a.ll"})
    CHECK_MESSAGE(hintsStaleOutput(command), std::string(command));
  for (const char *command : {"not ld.lld %t.o", "/b/bin/not /b/bin/ld.lld %t.o -o %t",
                              "not clang -c %t.c", "not llvm-readobj %t.o 2>&1 | FileCheck a.ll"})
    CHECK_FALSE_MESSAGE(hintsStaleOutput(command), std::string(command));
  CHECK(hintsStaleOutput("not llvm-dis %t1", "; RUN: llvm-split -o %t %s\n"));
  CHECK_FALSE(hintsStaleOutput("not llvm-dis %t.bc", "; RUN: llvm-as %s -o %t.bc\n"));
}

TEST_CASE("a hint says what kind of death it was") {
  for (const auto &[name, words] : {std::pair("crash-gpu-hang-lit22-int", "miscompiled kernel"),
                                    {"crash-stack-smashing-under-python-lit22-bash", "memory"},
                                    {"compile-gcc-itself-crashes-ninja", "own compiler crashed"}}) {
    const auto hints = hintsOf(caseText(name));
    REQUIRE(hints.size() == 1);
    CHECK(contains(hints[0].why, words));
  }
}

TEST_CASE("a program that a test built is not taken for the tool") {
  const auto whyOf = [](const char *command, const char *output) {
    const auto hints =
        hintsOf(fmt::format("******************** TEST 'LLVM :: a.c' FAILED ********************\n"
                            "Exit Code: 134\nRUN: at line 2: {}\n{}\n********************\n",
                            command, output));
    REQUIRE(hints.size() == 1);
    return hints[0].why;
  };
  constexpr auto both = "clang a.c -o /b/Output/a.c.tmp && /b/Output/a.c.tmp";
  CHECK(contains(whyOf(both, "a: /b/llvm-project/libcxx/test/a.cpp:9: int main(): Assertion `n' "
                             "failed."),
                 "test's own program"));
  CHECK(
      contains(whyOf("python3 run.py -- /b/Output/t.tmp.exe", ""), "program that the test built"));
  CHECK(
      whyOf(both, "clang: /b/llvm-project/llvm/lib/IR/A.cpp:9: void f(): Assertion `n' failed.") ==
      "the tool itself died");
  CHECK(whyOf("clang a.c -o /b/Output/a.c.tmp", "") == "the tool itself died");
}
