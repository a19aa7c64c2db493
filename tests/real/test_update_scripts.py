"""The second patch, written by LLVM's own update_*_checks.py scripts."""
from bed.stories import FAULTS
from example.history import HOUR
from real import onbed

CODEGEN = "llvm/test/CodeGen/AMDGPU"
PRINTER = "llvm/lib/Target/AMDGPU/MCTargetDesc/AMDGPUInstPrinter.cpp"
GENERATED = sorted(f"{CODEGEN}/{name}.ll" for name in """
    GlobalISel/crash-stack-address-O0 GlobalISel/lds-global-value GlobalISel/llvm.memset
    GlobalISel/llvm.amdgcn.end.cf.i64 GlobalISel/llvm.amdgcn.if.break.i64
    GlobalISel/llvm.memcpy.inline agpr-remat always-uniform atomic-optimizer-strict-wqm
    combine-reg-or-const copy_to_scc fix-sgpr-copies-nondeterminism gep-const-address-space
    amdgpu-mul24-knownbits select-constant-cttz si-annotate-cfg-loop-assert si-scheduler-exports
    v_add_u64_pseudo_sdwa v_sub_u64_pseudo_sdwa vgpr_constant_to_sgpr""".split())
HAND_WRITTEN = f"{CODEGEN}/written-by-hand.ll"
HAND_WRITTEN_TEXT = """\
; RUN: llc -mtriple=amdgcn -mcpu=gfx900 < %s | FileCheck %s
; CHECK: v_mov_b32_e32 v0, 7
define i32 @seven() {
  ret i32 7
}
"""


class UpdateScripts(onbed.BedStory):
    bed_stage = "llvm"
    tests = (CODEGEN, FAULTS["InstCombine"].test.rsplit("/", 1)[0])

    def keep_only(self, folder, tests):
        """Real folders take minutes to run."""
        for path in (self.history.root / folder).rglob("*"):
            if path.suffix in (".ll", ".mir") and str(path.relative_to(self.history.root)) \
                    not in tests:
                path.unlink()

    def test_twenty_tests_of_llc_in_two_folders(self):
        self.keep_only(CODEGEN, GENERATED)
        self.history.write(HAND_WRITTEN, HAND_WRITTEN_TEXT)
        self.good = self.history.commit("Keep a few tests")
        self.history.time += 100 * HOUR
        self.history.replace(PRINTER, "O << getRegisterName(RegNo);",
                             "O << '$' << getRegisterName(RegNo);")
        guilty = self.history.commit("[AMDGPU] Mark registers")
        self.history.add_harmless(1)
        log = self.folder / "failure.log"
        log.write_text(self.bot.log(["llc"], CODEGEN))
        report = self.report("bisect", log, "--good", self.good, "--build-dir", self.bot.build)
        verdicts = [failure["verdict"] for failure in report["failures"]]
        self.assertEqual([verdict["commits"] for verdict in verdicts], [[guilty]] * 21)
        self.assertEqual(sum(verdict["builds"] > 0 for verdict in verdicts), 1)
        update = verdicts[0]["update"]
        self.assertEqual((sorted(update["tests"]), update["hand_written"]),
                         (GENERATED, [HAND_WRITTEN]))
        self.assertIn("llvm/utils/update_llc_test_checks.py", update["commands"][0])
        self.apply_patch(update)
        self.assertRegex(self.bot.log(["llc"], CODEGEN), r"Passed *: 20\b.*\n *Failed *: +1\b")

    def test_a_test_of_opt(self):
        fault = FAULTS["InstCombine"]
        self.keep_only(self.tests[1], [fault.test])
        self.good = self.history.commit("Keep one test")
        guilty = fault.plant(self.history)
        self.assertIn("FAIL: ", self.bot.log(fault.tools, fault.test))
        verdict = self.bisect("--test", fault.test, "--build-dir", self.bot.build)
        self.assert_found(verdict, guilty, cause="regression")
        self.assertIn(fault.path, verdict["patch"])
        self.assertIn("llvm/utils/update_test_checks.py", verdict["update"]["commands"][0])
        self.apply_patch(verdict["update"])
        self.assertIn("PASS: ", self.bot.log(fault.tools, fault.test))
