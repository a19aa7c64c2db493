#include "log/Cases.h"

#include <fmt/format.h>

using namespace culprit;

namespace {

Signature signatureOf(const std::string &text, std::string_view test = "") {
  for (const Failure &failure : parse(text).failures)
    if (failure.test.ends_with(test))
      return failure.signature;
  FAIL("the log has no such failure");
  return {};
}

bool compatibleAfter(const std::string &name,
                     const std::vector<std::pair<const char *, const char *>> &edits) {
  std::string edited = caseText(name);
  for (const auto &[from, to] : edits) {
    REQUIRE(contains(edited, from));
    edited = replaceAll(edited, from, to);
  }
  return signatureOf(caseText(name)).compatibleWith(signatureOf(edited));
}

size_t problemsIn(const std::string &text) {
  std::vector<Signature> signatures;
  for (const Failure &failure : parse(text).failures)
    signatures.push_back(failure.signature);
  return groupByCause(signatures).size();
}

std::string repeated(const std::string &name, std::string_view test, int count) {
  std::string text;
  for (int number = 0; number < count; ++number)
    text += replaceAll(caseText(name), test, fmt::format("test{}", number));
  return text;
}

} // namespace

TEST_CASE("one failure has compatible signatures across lit versions, shells and result files") {
  for (const char *test :
       {"global-store.ll", "invalid-kernel-arg.ll", "wait-forever.ll", "fixed-upstream.ll"})
    CHECK(signatureOf(caseText("mixed-lit13-bash-a"), test)
              .compatibleWith(signatureOf(caseText("mixed-every-status-lit22-int"), test)));
  CHECK(signatureOf(caseText("xunit-lit22-int"), "amdgpu-attrs.cl") ==
        signatureOf(caseText("exit-clang-verify-lit19-bash")));
  CHECK(signatureOf(caseText("json-lit19-int"), "fold-tid.ll")
            .compatibleWith(signatureOf(caseText("crash-opt-then-empty-input-lit22-int"))));
  CHECK(signatureOf(caseText("gtest-sharded-lit16"), "Occupancy") ==
        signatureOf(caseText("gtest-unsharded-lit13"), "Occupancy"));
}

TEST_CASE("one build failure has compatible signatures across linkers and compilers") {
  CHECK(signatureOf(caseText("link-undefined-gold-make")) ==
        signatureOf(caseText("link-undefined-lld-ninja")));
  CHECK(signatureOf(caseText("link-duplicate-bfd-make")) ==
        signatureOf(caseText("link-duplicate-mold-ninja")));
  const Signature gcc =
      signatureOf("/a/llvm/lib/IR/X.cpp:3:1: error: \xE2\x80\x98width\xE2\x80\x99 was not declared "
                  "in this scope\n");
  CHECK(gcc ==
        signatureOf("/b/llvm/lib/IR/X.cpp:9:1: error: use of undeclared identifier 'width'\n"));
  CHECK(
      gcc ==
      signatureOf("C:\\c\\llvm\\lib\\IR\\X.cpp(4): error C2065: 'width': undeclared identifier\n"));
  CHECK_FALSE(gcc.compatibleWith(
      signatureOf("/b/llvm/lib/IR/X.cpp:9:1: error: use of undeclared identifier 'depth'\n")));
}

TEST_CASE("an assertion is the same on Linux, macOS and Windows") {
  const Signature glibc = signatureOf(
      "opt: /a/llvm/lib/IR/X.cpp:3: void f(): Assertion `N > 0 && \"empty\"' failed.\n");
  CHECK(glibc ==
        signatureOf("Assertion failed: (N > 0 && \"empty\"), function f, file X.cpp, line 8.\n"));
  CHECK(glibc ==
        signatureOf("Assertion failed: N>0 && \"empty\", file C:\\llvm\\lib\\IR\\X.cpp, line 5\n"));
}

TEST_CASE("paths, addresses and line numbers do not matter") {
  CHECK(compatibleAfter("fc-split-checks-in-inputs-lit22-bash",
                        {{"/home/buildbot/worker", "/w"}, {".check:3:", ".check:31:"}}));
  CHECK(compatibleAfter("san-asan-then-empty-input-lit19-bash",
                        {{"0x502", "0x7ff"}, {"22877", "1"}, {".cpp:3:", ".cpp:40:"}}));
}

TEST_CASE("another failure of the same test is incompatible") {
  CHECK_FALSE(compatibleAfter("fc-count-lit22-bash",
                              {{"CHECK-COUNT-3: global_store", "CHECK-COUNT-3: flat_store"}}));
  CHECK_FALSE(
      compatibleAfter("fc-notfound-attributor-lit22-int", {{"@store_tid", "@another_function"}}));
  CHECK_FALSE(compatibleAfter("crash-darwin-assertion", {{"widths differ", "no type"}}));
  CHECK_FALSE(compatibleAfter("crash-llc-segfault-lit19-bash",
                              {{"Branch relaxation pass", "Machine Sinking"}}));
  CHECK_FALSE(
      compatibleAfter("san-asan-then-empty-input-lit19-bash", {{"countVGPRs", "countSGPRs"}}));
  CHECK_FALSE(
      compatibleAfter("exit-clang-verify-lit19-bash", {{"argument is invalid", "is unknown"}}));
  CHECK_FALSE(compatibleAfter("exit-diff-lit16-int", {{".tmp.after", ".tmp.other"}}));
}

TEST_CASE("failures group by cause, but timeouts and bare exit codes only within a test") {
  CHECK(problemsIn(repeated("crash-darwin-assertion", "libcall-pow-codegen", 300)) == 1);
  CHECK(problemsIn(repeated("timeout-lldb-api", "MultipleDebuggers", 3)) == 3);
  CHECK(problemsIn(repeated("exit-diff-lit16-int", "same-asm", 3)) == 3);
  CHECK(problemsIn(caseText("mixed-every-status-lit22-int")) == 7);
}

TEST_CASE("a signature reads back from its text") {
  for (const std::string &name : caseNames())
    for (const Failure &failure : parse(caseText(name)).failures)
      CHECK(Signature::parse(failure.signature.str()) == failure.signature);
}

TEST_CASE("tests that glibc ends with one message are one problem") {
  const std::string text = caseText("crash-double-free-under-python-lit22-int");
  const std::string other = replaceAll(text, "free(): double free detected in tcache 2",
                                       "munmap_chunk(): invalid pointer");
  CHECK(problemsIn(text) == 1);
  CHECK(problemsIn(text + replaceAll(other, "unused-", "other-")) == 2);
  // Which message a damaged heap gives depends on its layout.
  CHECK(signatureOf(text).compatibleWith(signatureOf(other)));
  CHECK_FALSE(signatureOf(text).compatibleWith(signatureOf(
      replaceAll(text, "free(): double free detected in tcache 2", "LLVM ERROR: cannot select"))));
}

TEST_CASE("a crash is one problem under either pass manager, if its top frames agree") {
  const auto crash = [](const char *test, const char *pass, const char *top, const char *caller,
                        const char *message = "") {
    return fmt::format("******************** TEST 'LLVM :: {}' FAILED ********************\n"
                       "Exit Code: -6\n{}\nStack dump:\n1.\tRunning pass {} on function f\n"
                       "#0 0x1 abort\n#1 0x2 llvm::{}()\n#2 0x3 llvm::{}()\n********************\n",
                       test, message, pass, top, caller);
  };
  for (const char *message : {"", "opt: X.cpp:3: void f(): Assertion `N > 0' failed."}) {
    const std::string opt = crash("a.ll", "\"lane-sink\"", "sinkInto", "SinkPass::run", message);
    const auto problemsWith = [&](const char *pass, const char *top, const char *caller) {
      return problemsIn(opt + crash("b.ll", pass, top, caller, message));
    };
    CHECK(problemsWith("'Sink lanes'", "sinkInto", "SinkLegacy::runOnFunction") == 1);
    CHECK(problemsWith("'Sink lanes'", "hoistFrom", "SinkLegacy::runOnFunction") == 2);
    CHECK(problemsWith("\"lane-hoist\"", "sinkInto", "HoistPass::run") == 2);
  }
}

TEST_CASE("the verifier's complaint after another pass is another failure") {
  CHECK_FALSE(compatibleAfter("crash-verifier-names-pass-lit19-int",
                              {{"After Post-RA pseudo instruction", "After Some other"}}));
}

TEST_CASE("a signature that an earlier culprit stored still matches its failure") {
  const std::string table =
      readFile(casesDirectory().parent_path() / "stored-signatures.tsv").value_or("");
  REQUIRE(splitLines(table).size() > 100);
  for (const std::string_view row : splitLines(table)) {
    const Strings fields = split(row, "\t");
    if (fields.size() != 2)
      continue;
    const Signature stored = Signature::parse(fields[1]);
    CHECK_MESSAGE(std::ranges::any_of(parse(caseText(fields[0])).failures,
                                      [&](const Failure &failure) {
                                        return stored.compatibleWith(failure.signature);
                                      }),
                  row);
  }
}
