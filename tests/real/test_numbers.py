"""Planted changes of a kernel's registers, its code size and the compile time, on real source."""
from real import onbed

REGISTERS = "llvm/lib/Target/AMDGPU/SIRegisterInfo.cpp"
SHRINKING = "llvm/lib/Target/AMDGPU/SIShrinkInstructions.cpp"
SIMPLIFYING = "llvm/lib/Transforms/Scalar/InstSimplifyPass.cpp"
TEST = "llvm/test/CodeGen/AMDGPU/fdiv.f64.ll"
LLC = f"llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx90a {TEST} -o -"


class Numbers(onbed.BedStory):
    tests = ("llvm/test/CodeGen/AMDGPU",)

    def plant(self, path, old, new, subject):
        self.history.add_harmless(2)
        self.history.replace(path, old, new)
        self.history.add_constant(path)
        guilty = self.history.commit(subject)
        self.history.add_harmless(2)
        return guilty

    def reserve(self, before, first, last):
        return self.plant(REGISTERS, before,
                          f"  for (unsigned I = {first}; I < {last}; ++I)\n"
                          "    reserveRegisterTuples(Reserved, AMDGPU::VGPR0 + I);\n" + before,
                          "[AMDGPU] Keep some registers for the debugger")

    def measure(self, command, name, *more):
        self.bot.log([command.split()[0]])
        return self.bisect("--run", command, "--measure", name, "--build-dir", self.bot.build,
                           *more)

    def assert_lines(self, verdict, path, words):
        self.assertEqual([(hunk["path"], words in hunk["diff"]) for hunk in verdict["hunks"]],
                         [(path, True)])

    def test_registers_in_one_step_and_in_two(self):
        first = self.reserve("  Reserved.set(AMDGPU::MODE);\n", 1, 13)
        verdict = self.measure(LLC, "vgprs", "--reduce")
        self.assert_found(verdict, first, patch_value=verdict["measure"]["good"])
        self.assert_lines(verdict, REGISTERS, "reserveRegisterTuples")
        self.assertGreaterEqual(verdict["measure"]["after"], verdict["measure"]["before"] + 10)
        self.assertRegex(verdict["first_pass"], "Live Variable|Register")
        self.assertEqual(verdict["reduced_input"].count("define "), 1)

        second = self.reserve("  // Reserve VGPRs/AGPRs.\n", 13, 33)
        verdict = self.measure(LLC, "vgprs")
        self.assert_found(verdict, second, also=[first])

    def test_code_size(self):
        guilty = self.plant(SHRINKING, "if (!TII->hasVALU32BitEncoding(MI.getOpcode())) {",
                            "if (ST->hasMAIInsts() || "
                            "!TII->hasVALU32BitEncoding(MI.getOpcode())) {",
                            "[AMDGPU] Shrink fewer instructions")
        verdict = self.measure(LLC, "code-size")
        self.assert_found(verdict, guilty, patch_value=verdict["measure"]["good"])
        self.assert_lines(verdict, SHRINKING, "hasMAIInsts")
        self.assertIn("Shrink", verdict["first_pass"])

    def test_a_pass_that_has_become_quadratic(self):
        long = self.folder / "long.ll"
        long.write_text("define i32 @f(i32 %v0) {\n" +
                        "".join(f"  %v{n + 1} = mul i32 %v{n}, %v0\n" for n in range(6000)) +
                        "  ret i32 %v6000\n}\n")
        check = "        if (!ToSimplify->empty() && !ToSimplify->count(&I))\n"
        guilty = self.plant(SIMPLIFYING, check,
                            "        if (BB.size() == 0)\n          continue;\n" + check,
                            "[InstSimplify] Pass over empty blocks")
        verdict = self.measure(f"opt -passes=instsimplify -disable-output {long}", "time")
        self.assert_found(verdict, guilty)
        self.assert_lines(verdict, SIMPLIFYING, "BB.size()")
        self.assertGreater(verdict["measure"]["interval"]["low"], 0)
        self.assertRegex(verdict["slower_passes"][0], "^InstSimplifyPass")
