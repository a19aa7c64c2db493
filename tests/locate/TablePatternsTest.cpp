#include "locate/TablePatterns.h"
#include "Testing.h"

using namespace culprit;

TEST_CASE("an edit to a table is cheap only where it touches nothing but patterns") {
  const std::string table = R"(class OneUse<SDPatternOperator op> : PatFrag<(ops), (op)>;
def sub_once : OneUse<sub>;

class Add<string name, list<dag> pattern = []> : Instruction {
  let Size = 4;
}
def V_ADD : Add<"v_add">;

multiclass Folds<Instruction Inst> {
  def : GCNPat <
    (add i32:$a, 1),
    (Inst $a)
  >;
}
)";
  const auto isCheap = [&](const std::string &from, const std::string &to) {
    return editsOnlyPatterns(table, replaceAll(table, from, to));
  };
  CHECK(isCheap("$a, 1", "$a, 2"));
  CHECK(isCheap("def sub_once", "def add_once : OneUse<add>;\ndef sub_once"));
  CHECK(isCheap("def V_ADD", "// Adds.\ndef V_ADD"));
  CHECK_FALSE(isCheap("Size = 4", "Size = 8"));
  CHECK_FALSE(isCheap("def V_ADD", "def V_SUB : Add<\"v_sub\">;\ndef V_ADD"));
  CHECK_FALSE(isCheap("def V_ADD : Add<\"v_add\">;\n", ""));
}
