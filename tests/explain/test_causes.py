"""One story for each cause. The first five follow five real reports."""
from example.history import HOUR
from example.stories import SPLITTER
from harness import ATTRIBUTOR_TEST, CORE, Story

DECLARATIONS = "llvm/test/tools/llvm-split/AMDGPU/declarations.ll"
LANES = "llvm/test/Transforms/InstCombine/AMDGPU/lanes.ll"
COMBINER = "llvm/lib/Target/AMDGPU/AMDGPUInstCombineIntrinsic.cpp"
NEW_CHECKS = """
; CHECK-LABEL: @argument
; CHECK-NEXT: call i32 @llvm.amdgcn.readfirstlane(i32 %n)
define i32 @argument(i32 %n) {
  %v = call i32 @llvm.amdgcn.readfirstlane(i32 %n)
  ret i32 %v
}
"""


class Causes(Story):
    def hints(self, log):
        failure = self.report("triage", log, "--good", self.good)["failures"][0]
        return [hint["cause"] for hint in failure.get("hints", [])]

    def test_split_declarations_is_stale_output(self):
        self.history.build_log(self.folder / "build-bot")
        self.history.add_harmless(2)
        self.history.replace(SPLITTER, "return Result;",
                             "Result.resize(Costs[0] == 0 ? 1 : Parts);\nreturn Result;")
        self.history.replace(DECLARATIONS, "RUN: opt %t1", "RUN: not opt %t1")
        guilty = self.history.commit("[AMDGPU] Write no empty parts")
        self.history.add_harmless(2)
        log = self.failure_log()
        self.assertEqual(self.hints(log), ["stale-output"])
        verdict = self.bisect(log)
        self.assert_found(verdict, guilty, proof="replay", cause="stale-output")
        self.assertIn("Output/declarations.ll.tmp1", verdict["why"])
        self.assertEqual(self.apply_patch(verdict), ["; RUN: rm -rf %t*"])
        self.assertNotIn("FAIL", self.history.build_log(self.folder / "build-bot"))

    def test_old_output_does_not_hide_a_regression(self):
        self.history.replace(SPLITTER, "return Result;", "Result.pop_back();\nreturn Result;")
        guilty = self.history.commit("[AMDGPU] Drop a part")
        self.history.add_harmless(4)
        self.assert_found(self.bisect("--test", DECLARATIONS, "--proof", "boundary"), guilty)

    def test_sycl_link_is_a_missing_link_dependency(self):
        self.history.replace("llvm/lib/Transforms/Utils/SplitModule.cpp", "return Result;",
                             'PrintModulePass::run(M, "split");\nreturn Result;')
        guilty = self.history.commit("[Utils] Print each split")
        self.history.add_harmless(2)
        only_arm = "-DLLVM_TARGETS_TO_BUILD=ARM"
        log = self.failure_log(only_arm)
        self.assertEqual(self.hints(log), ["missing-link-dependency"])
        verdict = self.bisect(log, f"--cmake-arg={only_arm}")
        self.assert_found(verdict, guilty, cause="missing-link-dependency", fix=(
            "Add IRPrinter to the link components in llvm/lib/Transforms/Utils/CMakeLists.txt."))
        self.assertEqual(self.apply_patch(verdict), ["  IRPrinter"])

    def test_a_link_that_would_make_a_cycle_gets_no_patch(self):
        self.history.replace(CORE, "using namespace", '#include "llvm/Passes.h"\nusing namespace')
        self.history.replace(CORE, "return M;", 'PrintModulePass::run(M, "read");\nreturn M;')
        guilty = self.history.commit("[IR] Print what was read")
        verdict = self.bisect(self.failure_log())
        self.assert_found(verdict, guilty, cause="missing-link-dependency", patch=None)
        self.assertIn("cycle: LLVMCore -> LLVMIRPrinter -> LLVMCore", verdict["no_patch"])

    def test_uniformity_premerge_is_a_wrong_test(self):
        test = "llvm/test/Analysis/UniformityAnalysis/AMDGPU/workitem.ll"
        added = test.replace("workitem", "permlane")
        self.history.write(added, self.history.read(test).replace("function: @", "function: "))
        self.history.add_constant("llvm/lib/Analysis/UniformityAnalysis.cpp")
        guilty = self.history.commit("[Analysis] Add a uniformity hook")
        self.history.add_harmless(2)
        log = self.failure_log()
        self.assertEqual(self.hints(log), ["wrong-test"])
        verdict = self.bisect(log)
        self.assert_found(verdict, guilty, proof="added", cause="wrong-test", diff=(
            "-UniformityInfo for function: lane\n+UniformityInfo for function: @lane\n"))
        self.assertEqual(self.apply_patch(verdict), ["; CHECK: UniformityInfo for function: @lane"])

    def test_attributor_windows_is_a_missing_requires(self):
        added = "llvm/test/Other/attributes.ll"
        self.history.write(added, self.history.read(ATTRIBUTOR_TEST))
        guilty = self.history.commit("[AMDGPU] Run the attributor in the pipeline")
        only_x86 = "-DLLVM_TARGETS_TO_BUILD=X86"
        verdict = self.bisect(self.failure_log(only_x86), f"--cmake-arg={only_x86}")
        self.assert_found(verdict, guilty, cause="missing-requires",
                          fix=f"Add 'REQUIRES: amdgpu-registered-target' to {added}.")
        self.assertEqual(self.apply_patch(verdict), ["; REQUIRES: amdgpu-registered-target"])

    def collide(self, hours):
        self.history.write(LANES, self.history.read(LANES) + NEW_CHECKS)
        writer = self.history.commit("[AMDGPU] Test lanes of arguments")
        self.history.add_harmless(2)
        self.history.time += hours * HOUR
        self.history.replace(COMBINER, "Operand[0] != '%'", "Operand != \"%v\"")
        guilty = self.history.commit("[AMDGPU] Detect trivially uniform arguments")
        self.history.add_harmless(2)
        return writer, guilty

    def test_instcombine_uniform_is_a_collision(self):
        writer, guilty = self.collide(hours=1)
        log = self.failure_log()
        self.assertEqual(self.hints(log)[0], "collision")
        verdict = self.bisect(log)
        self.assert_found(verdict, guilty, cause="collision", **{"with": writer})
        # No script wrote these lines, and the new output is nothing like them.
        self.assertIn("only their author", verdict["no_patch"])
        self.assertEqual([hunk["function"] for hunk in verdict["hunks"]], ["isUniform"])

    def test_old_check_lines_are_no_collision(self):
        _, guilty = self.collide(hours=100)
        self.assert_found(self.bisect("--test", LANES), guilty, cause="regression")

    def test_lines_that_pass_on_their_own_base_collide_with_the_change_since(self):
        self.history.add_constant(CORE)
        self.history.commit("[IR] Add a limit")
        self.history.replace(COMBINER, "Operand[0] != '%'", "Operand != \"%v\"")
        self.good = change = self.history.commit("[AMDGPU] Detect trivially uniform arguments")
        self.history.add_constant(SPLITTER)
        self.history.commit("[AMDGPU] Add a limit")
        self.history.write(LANES, self.history.read(LANES) + NEW_CHECKS)
        writer = self.history.commit("[AMDGPU] Test lanes of arguments")
        self.assert_found(self.bisect("--test", LANES), writer, cause="collision",
                          **{"with": change})

    def test_a_test_that_needs_assertions(self):
        added = "llvm/test/Other/debug.ll"
        self.history.write(added, "; RUN: opt -debug %s | FileCheck %s\n; CHECK: Debugging\n")
        guilty = self.history.commit("Test the debug output")
        verdict = self.bisect("--test", added, "--cmake-arg=-DLLVM_ENABLE_ASSERTIONS=OFF")
        self.assert_found(verdict, guilty, fix=f"Add 'REQUIRES: asserts' to {added}.")

    def test_a_regression_is_explained_by_its_diff_and_first_pass(self):
        guilty = self.break_attributor()
        verdict = self.bisect("--test", ATTRIBUTOR_TEST, "--explain")
        self.assert_found(verdict, guilty, cause="regression", first_pass="amdgpu-attributor")
        self.assertIn('+define amdgpu_kernel void @empty() "amdgpu-no-item-x" {', verdict["diff"])
