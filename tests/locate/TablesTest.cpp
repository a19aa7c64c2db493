#include "locate/Tables.h"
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

TEST_CASE("a back end's tables count only for a test that runs that back end") {
  const auto traceOf = [](char subtarget, char selector) {
    return Trace(subtarget + std::string("_ZN4llvm15MCSubtargetInfo3runEv\n") + selector +
                 "_ZN4llvm16SelectionDAGISel3runEv\n-_ZN4llvm17InstructionSelect3runEv\n");
  };
  const std::string table = "llvm/lib/Target/AMDGPU/SIInstructions.td";
  const auto uses = [](const std::string &text, const Trace &trace, const std::string &path,
                       bool onlyPatterns = false) {
    return usesTable(LitTest::parse("llvm/test/Other/a.ll", text), trace, defaultRules(), path,
                     onlyPatterns);
  };
  const std::string folds = "; RUN: opt -passes=instcombine %s\ndeclare i32 @llvm.amdgcn.rcp()\n";
  CHECK_FALSE(uses(folds, traceOf('-', '-'), table));
  CHECK(uses(folds, traceOf('-', '-'), "llvm/include/llvm/IR/IntrinsicsAMDGPU.td"));
  CHECK(uses(folds, traceOf('-', '-'), "llvm/include/llvm/IR/Attributes.td"));

  const std::string compiles = "; RUN: llc -mtriple=amdgcn %s\n";
  CHECK(uses(compiles, traceOf('+', '-'), table));
  CHECK_FALSE(uses(compiles, traceOf('+', '-'), table, /*onlyPatterns=*/true));
  CHECK(uses(compiles, traceOf('+', '+'), table, /*onlyPatterns=*/true));
  CHECK_FALSE(uses(compiles, traceOf('+', '+'), "llvm/lib/Target/X86/X86InstrInfo.td"));
}
