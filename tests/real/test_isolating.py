"""From a program that breaks to the commit, the file, the pass and the function, on real source."""
import subprocess

from c_project import GUILTY, sources_of, write_project
from real import onbed

BDCE = "llvm/lib/Transforms/Scalar/BDCE.cpp"
SIMPLIFYING = "llvm/lib/Transforms/Scalar/InstSimplifyPass.cpp"
SHRINKING = "llvm/lib/Target/AMDGPU/SIShrinkInstructions.cpp"
KERNELS = """
#define KERNEL extern "C" __attribute__((global)) void
KERNEL scale(float *a, float by, int n) { for (int i = 0; i < n; ++i) a[i] *= by; }
KERNEL mirror(unsigned *a, int n) {
  for (int i = __builtin_amdgcn_workitem_id_x(); i < n; i += 64)
    a[i] = a[i] > 9 ? __builtin_bitreverse32(a[i]) + i : a[i + 1] * 3;
}
"""


class Isolating(onbed.BedStory):
    stage = "clang"
    bot_settings = ("-DLLVM_ENABLE_PROJECTS=clang", "-DLLVM_TARGETS_TO_BUILD=X86;AMDGPU")

    def plant(self, path, old, new, subject):
        self.history.add_harmless(2)
        self.history.replace(path, old, new)
        guilty = self.history.commit(subject)
        self.history.add_harmless(2)
        return guilty

    def verdict_in(self, folder, *arguments, good=None):
        self.bot.log(["clang", "opt", "llc"])
        report = self.report("bisect", "--repo", self.history.root, "--good", good or self.good,
                             "--build-dir", self.bot.build, *arguments, cwd=folder)
        return report["failures"][0]["verdict"]

    def test_a_miscompile_in_one_of_thirty_files(self):
        project = write_project(self.folder / "project", files=30,
                                guilty_body="unsigned y = x ^ 0x5a5a; return y * y & 0xffff;",
                                expected=(7 ^ 0x5a5a) ** 2 & 0xffff)
        sources = sources_of(project)
        guilty = self.plant(BDCE, "CanBeSimplified = !Demanded.intersects(*Mask);",
                            "CanBeSimplified = Demanded.countr_one() < Mask->countl_zero();",
                            "[BDCE] Drop more masks")
        runs = self.folder / "runs"
        verdict = self.verdict_in(
            project, "--isolate", "--run",
            f"head -c 2 $(command -v clang) >> {runs}; "
            "make -s clean && make -s -j2 CC=clang && ./check")
        self.assert_found(verdict, guilty, cause="regression")
        isolated = verdict["isolated"]
        self.assertEqual([isolated[name] for name in ("source", "pass", "function")],
                         [GUILTY, "BDCEPass", "scramble"])
        self.assertIn("-passes=bdce", isolated["command"])
        self.assertEqual(sources_of(project), sources)
        # While it isolates, the clang on PATH is a script.
        controls = sum(side["runs"] for side in verdict["control"][2:])
        searching = runs.read_bytes().count(b"#!") - controls
        print(f"{searching} runs of the command after the commit was known, the controls aside")
        self.assertLessEqual(searching, 25)

    def test_a_crash_in_the_back_end_from_clangs_own_reproducer(self):
        guilty = self.plant(SHRINKING, "      MachineInstr &MI = *I;\n",
                            "      MachineInstr &MI = *I;\n"
                            "      if (MI.getOpcode() == AMDGPU::V_BFREV_B32_e64)\n"
                            '        report_fatal_error("cannot shrink this instruction");\n',
                            "[AMDGPU] Check what is shrunk")
        self.bot.log(["clang"])
        folder = self.folder / "crash"
        folder.mkdir()
        (folder / "kernels.hip").write_text(KERNELS)
        subprocess.run([self.bot.build / "bin/clang", "-O2", "--offload-arch=gfx90a", "-nogpulib",
                        "-nogpuinc", "--cuda-device-only", "-S", "kernels.hip",
                        f"-fcrash-diagnostics-dir={folder}"],
                       cwd=folder, capture_output=True)
        [script] = folder.glob("*.sh")
        verdict = self.verdict_in(self.folder, script, "--reduce")
        self.assert_found(verdict, guilty, cause="regression")
        self.assertEqual([verdict["isolated"][name] for name in ("pass", "function")],
                         ["SI Shrink Instructions", "mirror"])
        self.assertRegex(verdict["reduced_input"], "^; RUN: llc .*-mcpu=gfx90a")
        print(verdict["reduced_input"])
        self.assertLess(len(verdict["reduced_input"].splitlines()), 30)

    def test_a_commit_that_only_exposes_an_older_crash(self):
        loop = "  for (Instruction &I : instructions(F)) {\n"
        older = self.plant(BDCE, loop, loop + "    if (I.getOpcode() == Instruction::Shl)\n"
                           '      report_fatal_error("cannot track this shift");\n',
                           "[BDCE] Check shifts")
        check = "        if (!ToSimplify->empty() && !ToSimplify->count(&I))\n"
        exposing = self.plant(
            SIMPLIFYING, check,
            "        if (I.getOpcode() == Instruction::Add && I.getOperand(0) == I.getOperand(1))\n"
            "          I.replaceAllUsesWith(BinaryOperator::CreateShl(\n"
            '              I.getOperand(0), ConstantInt::get(I.getType(), 1), "", &I));\n' + check,
            "[InstSimplify] Double by shifting")
        (self.folder / "double.ll").write_text(
            "define i32 @twice(i32 %x) {\n  %y = add i32 %x, %x\n  ret i32 %y\n}\n")
        verdict = self.verdict_in(self.folder, "--run", "opt -passes=instsimplify,bdce double.ll",
                                  good=older)
        self.assert_found(verdict, exposing, cause="exposed", patch=None)
        self.assertIn(BDCE, verdict["fix"])
        self.assertEqual(verdict["isolated"]["function"], "twice")
