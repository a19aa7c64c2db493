#include "Testing.h"
#include "explain/Explain.h"

#include <fmt/format.h>

using namespace culprit;

namespace {

std::string assemblyOf(const Strings &functions, const std::string &opcode, int size) {
  std::string text;
  for (const std::string &name : functions)
    text += fmt::format("{0}: ; @{0}\n; %bb.0:\ns_nop 0\ns_nop 1\n{1} v{2}, v0\ns_nop 2\ns_nop 3\n"
                        "s_endpgm\n; codeLenInByte = {3}\n",
                        name, opcode, name.size(), size);
  return text;
}

TEST_CASE("a difference names its function, and has neither repeats nor noise") {
  const Strings names = {"one", "second", "another"};
  const std::string diff = readableDifference(assemblyOf(names, "v_mov", 8),
                                              assemblyOf(names, "v_add", 12), "", defaultRules());
  CHECK(diff == "@@ -3,5 +3,5 @@ in one (the same in 2 more places: second, another)\n"
                " s_nop 0\n s_nop 1\n-v_mov v3, v0\n+v_add v3, v0\n s_nop 2\n s_nop 3\n");
}

TEST_CASE("noise stays where it is all that differs, or what the test checks") {
  const std::string before = assemblyOf({"f"}, "v_mov", 8);
  CHECK(contains(readableDifference(before, assemblyOf({"f"}, "v_mov", 12), "", defaultRules()),
                 "+; codeLenInByte = 12"));
  CHECK(contains(readableDifference(before, assemblyOf({"f"}, "v_add", 12), "; codeLenInByte = 8",
                                    defaultRules()),
                 "+; codeLenInByte = 12"));
}

TEST_CASE("a block of IR is not taken for a function") {
  const std::string before = "define void @f() {\nentry:\nbr label %next\nnext:\nret void\n}\n";
  CHECK(
      readableDifference(before, replaceAll(before, "ret void", "unreachable"), "", defaultRules())
          .starts_with("@@ -3,4 +3,4 @@ in @f\n"));
}

} // namespace
