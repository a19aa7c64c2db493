"""The causes of five real reports, planted in the code that those reports were about."""
from bed.history import Bot
from bed.stories import SPLIT_TESTS, SPLIT_TOOLS
from real import onbed, reports


class FiveReports(onbed.BedStory):
    tests = (SPLIT_TESTS, reports.COMBINE_TESTS, reports.UNIFORMITY_TESTS)

    def commit_among_others(self, subject):
        guilty = self.history.commit(subject)
        self.history.add_harmless(3)
        return guilty

    def test_split_declarations_is_stale_output(self):
        test = reports.DECLARATIONS
        self.assertIn("PASS: ", self.bot.log(SPLIT_TOOLS, test))
        self.history.add_harmless(3)
        reports.write_no_empty_parts(self.history)
        guilty = self.commit_among_others("[AMDGPU] Write no empty parts")
        verdict = self.verdict_on(self.bot.log(SPLIT_TOOLS, test))
        self.assert_found(verdict, guilty, proof="replay", cause="stale-output")
        self.assertIn("Output/declarations.ll.tmp1", verdict["why"])
        self.apply_patch(verdict)
        self.assertIn("PASS: ", self.bot.log(SPLIT_TOOLS, test))

    def test_sycl_link_is_a_missing_link_dependency(self):
        self.history.add_harmless(3)
        reports.print_each_part(self.history)
        guilty = self.commit_among_others("[Utils] Print each part of a split module")
        bot = Bot(self.history, self.folder / "build-shared", ["-DBUILD_SHARED_LIBS=ON"])
        verdict = self.verdict_on(bot.configure_line() + bot.log(["LLVMTransformUtils"]))
        self.assert_found(verdict, guilty, cause="missing-link-dependency")
        self.assertRegex(verdict["fix"], "IRPrinter .* llvm/lib/Transforms/Utils/CMakeLists.txt")
        self.assertEqual(self.apply_patch(verdict), ["  IRPrinter"])
        self.assertNotIn("FAILED", bot.log(["LLVMTransformUtils"]))

    def test_uniformity_premerge_is_a_wrong_test(self):
        test = f"{reports.UNIFORMITY_TESTS}/MIR/lane.mir"
        self.history.add_harmless(3)
        self.history.write(test, reports.UNIFORMITY_TEST)
        self.history.add_constant("llvm/lib/CodeGen/MachineUniformityAnalysis.cpp")
        guilty = self.commit_among_others("[Analysis] Add a uniformity hook")
        verdict = self.verdict_on(self.bot.log(["llc"], test))
        self.assert_found(verdict, guilty, proof="added", cause="wrong-test")
        self.assertIn("+MachineUniformityInfo for function: lane\n", verdict["diff"])
        self.apply_patch(verdict)
        self.assertIn("PASS: ", self.bot.log(["llc"], test))

    def test_attributor_windows_is_a_missing_requires(self):
        test = reports.PIPELINE
        self.history.add_harmless(3)
        self.history.write(test, reports.ATTRIBUTOR_TEST)
        self.history.add_constant("llvm/lib/Target/AMDGPU/AMDGPUAttributor.cpp")
        guilty = self.commit_among_others("[AMDGPU] Test the attributor in the pipeline")
        bot = Bot(self.history, self.folder / "build-x86", ["-DLLVM_TARGETS_TO_BUILD=X86"])
        verdict = self.verdict_on(bot.configure_line() + bot.log(["opt"], test))
        self.assert_found(verdict, guilty, cause="missing-requires")
        self.assertIn("REQUIRES: amdgpu-registered-target", verdict["fix"])
        self.apply_patch(verdict)
        self.assertIn("UNSUPPORTED: ", bot.log(["opt"], test))

    def test_instcombine_uniform_is_a_collision(self):
        test = reports.PERMLANE
        reports.check_an_argument(self.history)
        writer = self.commit_among_others("[AMDGPU] Test permlane64 of an argument")
        reports.fold_arguments(self.history)
        guilty = self.commit_among_others("[AMDGPU] Detect trivially uniform arguments")
        verdict = self.verdict_on(self.bot.log(["opt"], test))
        self.assert_found(verdict, guilty, cause="collision", **{"with": writer})
        self.assertEqual(self.apply_patch(verdict), ["; CHECK-NEXT:    ret i32 [[N:%.*]]"])
        self.assertIn("PASS: ", self.bot.log(["opt"], test))
