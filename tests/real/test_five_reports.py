"""The causes of five real reports, planted in the code that those reports were about."""
from bed.history import Bot
from bed.stories import SPLIT_TESTS, SPLIT_TOOLS, SPLITTER
from real import onbed

COMBINE_TESTS = "llvm/test/Transforms/InstCombine/AMDGPU"
UNIFORMITY_TESTS = "llvm/test/Analysis/UniformityAnalysis/AMDGPU"
UNIFORMITY_TEST = """\
# RUN: llc -mtriple=amdgcn-- -run-pass=print-machine-uniformity -o - %s 2>&1 | FileCheck %s
---
name: lane
body: |
  bb.0:
    ; CHECK-LABEL: MachineUniformityInfo for function: @lane
    ; CHECK: DIVERGENT: {{.*}}llvm.amdgcn.workitem.id.x
    %0:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.workitem.id.x)
    S_ENDPGM 0
...
"""
ATTRIBUTOR_TEST = """\
; RUN: opt -mtriple=amdgcn-amd-amdhsa -O3 -S %s | FileCheck %s

; CHECK: attributes #0 = {{.*}} "amdgpu-no-workitem-id-x"
define amdgpu_kernel void @empty() {
  ret void
}
"""
ARGUMENT_CHECKS = """
define i32 @test_argument(i32 inreg %n) {
; CHECK-LABEL: @test_argument(
; CHECK-NEXT:    [[CALL:%.*]] = call i32 @llvm.amdgcn.permlane64.i32(i32 [[N:%.*]])
; CHECK-NEXT:    ret i32 [[CALL]]
;
  %call = call i32 @llvm.amdgcn.permlane64(i32 %n)
  ret i32 %call
}
"""
FOLD_ARGUMENTS = """\
  case Intrinsic::amdgcn_permlane64:
    if (auto *A = dyn_cast<Argument>(II.getArgOperand(0)); A && A->hasInRegAttr())
      return IC.replaceInstUsesWith(II, A);
"""
PRINT_PART = """\
    ModuleAnalysisManager MAM;
    PrintModulePass(nulls()).run(*MPart, MAM);
"""


class FiveReports(onbed.BedStory):
    tests = (SPLIT_TESTS, COMBINE_TESTS, UNIFORMITY_TESTS)

    def commit_among_others(self, subject):
        guilty = self.history.commit(subject)
        self.history.add_harmless(3)
        return guilty

    def test_split_declarations_is_stale_output(self):
        test = f"{SPLIT_TESTS}/declarations.ll"
        self.assertIn("PASS: ", self.bot.log(SPLIT_TOOLS, test))
        self.history.add_harmless(3)
        self.history.replace(SPLITTER, "    ModuleCallback(std::move(MPart));",
                             "    if (I == 0 || NumAllFns > 0)\n"
                             "      ModuleCallback(std::move(MPart));")
        self.history.replace(test, "llvm-dis -o - %t1 | FileCheck --check-prefix=CHECK1 %s",
                             "not llvm-dis -o - %t1")
        guilty = self.commit_among_others("[AMDGPU] Write no empty parts")
        verdict = self.verdict_on(self.bot.log(SPLIT_TOOLS, test))
        self.assert_found(verdict, guilty, proof="replay", cause="stale-output")
        self.assertIn("Output/declarations.ll.tmp1", verdict["why"])
        self.apply_patch(verdict)
        self.assertIn("PASS: ", self.bot.log(SPLIT_TOOLS, test))

    def test_sycl_link_is_a_missing_link_dependency(self):
        path = "llvm/lib/Transforms/Utils/SplitModule.cpp"
        self.history.add_harmless(3)
        self.history.replace(path, "#include <algorithm>",
                             '#include "llvm/IRPrinter/IRPrintingPasses.h"\n#include <algorithm>')
        self.history.replace(path, "    ModuleCallback(std::move(MPart));",
                             PRINT_PART + "    ModuleCallback(std::move(MPart));")
        guilty = self.commit_among_others("[Utils] Print each part of a split module")
        bot = Bot(self.history, self.folder / "build-shared", ["-DBUILD_SHARED_LIBS=ON"])
        verdict = self.verdict_on(bot.configure_line() + bot.log(["LLVMTransformUtils"]))
        self.assert_found(verdict, guilty, cause="missing-link-dependency")
        self.assertRegex(verdict["fix"], "IRPrinter .* llvm/lib/Transforms/Utils/CMakeLists.txt")
        self.assertEqual(self.apply_patch(verdict), ["  IRPrinter"])
        self.assertNotIn("FAILED", bot.log(["LLVMTransformUtils"]))

    def test_uniformity_premerge_is_a_wrong_test(self):
        test = f"{UNIFORMITY_TESTS}/MIR/lane.mir"
        self.history.add_harmless(3)
        self.history.write(test, UNIFORMITY_TEST)
        self.history.add_constant("llvm/lib/CodeGen/MachineUniformityAnalysis.cpp")
        guilty = self.commit_among_others("[Analysis] Add a uniformity hook")
        verdict = self.verdict_on(self.bot.log(["llc"], test))
        self.assert_found(verdict, guilty, proof="added", cause="wrong-test")
        self.assertIn("+MachineUniformityInfo for function: lane\n", verdict["diff"])
        self.apply_patch(verdict)
        self.assertIn("PASS: ", self.bot.log(["llc"], test))

    def test_attributor_windows_is_a_missing_requires(self):
        test = "llvm/test/Other/amdgpu-attributes.ll"
        self.history.add_harmless(3)
        self.history.write(test, ATTRIBUTOR_TEST)
        self.history.add_constant("llvm/lib/Target/AMDGPU/AMDGPUAttributor.cpp")
        guilty = self.commit_among_others("[AMDGPU] Test the attributor in the pipeline")
        bot = Bot(self.history, self.folder / "build-x86", ["-DLLVM_TARGETS_TO_BUILD=X86"])
        verdict = self.verdict_on(bot.configure_line() + bot.log(["opt"], test))
        self.assert_found(verdict, guilty, cause="missing-requires")
        self.assertIn("REQUIRES: amdgpu-registered-target", verdict["fix"])
        self.apply_patch(verdict)
        self.assertIn("UNSUPPORTED: ", bot.log(["opt"], test))

    def test_instcombine_uniform_is_a_collision(self):
        test = f"{COMBINE_TESTS}/permlane64.ll"
        self.history.write(test, self.history.read(test) + ARGUMENT_CHECKS)
        writer = self.commit_among_others("[AMDGPU] Test permlane64 of an argument")
        self.history.replace("llvm/lib/Target/AMDGPU/AMDGPUInstCombineIntrinsic.cpp",
                             "  case Intrinsic::amdgcn_permlane64:\n", FOLD_ARGUMENTS)
        guilty = self.commit_among_others("[AMDGPU] Detect trivially uniform arguments")
        verdict = self.verdict_on(self.bot.log(["opt"], test))
        self.assert_found(verdict, guilty, cause="collision", **{"with": writer})
        self.assertEqual(self.apply_patch(verdict), ["; CHECK-NEXT:    ret i32 [[N:%.*]]"])
        self.assertIn("PASS: ", self.bot.log(["opt"], test))
