"""`culprit check` names what would break a bot, and is silent otherwise."""
from example.stories import COMBINER, DOUBLING_TEST, SPLITTER
from harness import Story

DECLARATIONS = "llvm/test/tools/llvm-split/AMDGPU/declarations.ll"
LANES = "llvm/test/Transforms/InstCombine/AMDGPU/lanes.ll"


class Check(Story):
    def check(self, *arguments, status):
        return [failure["verdict"]
                for failure in self.report("check", *arguments, status=status)["failures"]]

    def assert_caught(self, commit, cause, *arguments):
        self.history.build_log(self.history.root.parent / "build")
        [verdict] = self.check(*arguments, status=1)
        self.assert_found(verdict, commit, cause=cause)
        return verdict

    def assert_mended_by(self, verdict):
        added = self.apply_patch(verdict)
        self.history.git("commit", "--quiet", "--all", "--amend", "--no-edit")
        self.assertEqual(self.check(status=0), [])
        return added

    def test_reading_settles_a_code_generator_without_its_target(self):
        guarded = {"Other/a.ll": "; REQUIRES: arm-registered-target\n",
                   "Other/b.ll": "; XFAIL: *\n", "Transforms/InstCombine/AMDGPU/c.ll": ""}
        for name, guard in guarded.items():
            triple = "amdgcn" if "AMDGPU" in name else "armv7"
            self.history.write(f"llvm/test/{name}", f"{guard}; RUN: llc -mtriple={triple} %s\n")
        self.history.commit("Add guarded tests")
        self.assertEqual(self.check(status=0), [])
        self.history.write("llvm/test/Other/d.ll", "; RUN: llc -mtriple=armv7 %s\n")
        guilty = self.history.commit("Add a test")
        [verdict] = self.check(status=1)
        self.assert_found(verdict, guilty, cause="missing-requires", reasoned=True, builds=0)
        self.assertEqual(self.assert_mended_by(verdict), ["; REQUIRES: arm-registered-target"])

    def test_only_a_build_shows_whether_opt_needs_the_target(self):
        self.history.replace(DOUBLING_TEST, "opt -S", "opt -mtriple=amdgcn-- -S")
        self.history.write("llvm/test/Transforms/InstCombine/lanes.ll", self.history.read(LANES))
        guilty = self.history.commit("[InstCombine] Test with a triple")
        verdict = self.assert_caught(guilty, "missing-requires")
        self.assertEqual(self.assert_mended_by(verdict), ["; REQUIRES: amdgpu-registered-target"])

    def test_a_library_that_is_not_linked(self):
        self.history.replace("llvm/lib/Transforms/Utils/SplitModule.cpp", "return Result;",
                             'PrintModulePass::run(M, "split");\nreturn Result;')
        verdict = self.assert_caught(self.history.commit("[Utils] Print each split"),
                                     "missing-link-dependency")
        self.assertEqual(self.assert_mended_by(verdict), ["  IRPrinter"])

    def test_output_that_the_parent_leaves(self):
        self.history.replace(SPLITTER, "return Result;",
                             "Result.resize(Costs[0] == 0 ? 1 : Parts);\nreturn Result;")
        self.history.replace(DECLARATIONS, "RUN: opt %t1", "RUN: not opt %t1")
        verdict = self.assert_caught(self.history.commit("[AMDGPU] Write no empty parts"),
                                     "stale-output")
        self.assertEqual(self.assert_mended_by(verdict), ["; RUN: rm -rf %t*"])

    def test_a_test_that_landed_on_the_base_meanwhile(self):
        self.history.write("llvm/test/Transforms/InstCombine/tripling.ll", (
            "; RUN: opt -S -passes=instcombine %s | FileCheck %s\n; CHECK: mul i32 %n, 3\n"
            "define i32 @thrice(i32 %n) {\n  %v = mul i32 %n, 3\n  ret i32 %v\n}\n"))
        other = self.history.commit("[InstCombine] Test tripling")
        self.history.git("checkout", "--quiet", "-b", "mine", self.good)
        self.history.replace(COMBINER, "      foldDoubling(",
                             "      if (Instruction.back() == '3')\n"
                             "        Instruction.back() = '4';\n      foldDoubling(")
        guilty = self.history.commit("[InstCombine] Round up")
        verdict = self.assert_caught(guilty, "collision", "--base", "main")
        self.assertEqual(verdict["with"], other)
        self.assertEqual(self.check(status=0), [])
        self.assert_refused(["check", "--base", "mian"], "mian")
