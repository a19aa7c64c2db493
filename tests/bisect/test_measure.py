"""--measure, on the example's commits and on toolchains around the real llc."""
import json
import re
from pathlib import Path

from harness import PROJECT, Story

OPT = "llvm/tools/opt/opt.cpp"
LLC = Path("/usr/lib/llvm-19/bin/llc")
KERNELS = PROJECT / "tests/run/outputs/kernels.ll"
REPORT = r'''
  int Registers = 64;
  Registers += 0;

  int Unrelated = 8;

  int More = 0;
  std::printf("; -- Begin function idle\n; NumVgprs: %d\n", Unrelated);
  std::printf("; -- Begin function gemm\n; NumVgprs: %d\n; Occupancy: %d\n", Registers + More,
              512 / (Registers + More));
  writeModule(M, stdout);
'''
COMMAND = "opt llvm/test/Transforms/InstCombine/doubling.ll"


class OfCommits(Story):
    def setUp(self):
        super().setUp()
        self.history.replace(OPT, "\n  writeModule(M, stdout);\n", REPORT)
        self.good = self.history.commit("[opt] Report the registers")

    def change(self, old, new, subject="[opt] Allocate otherwise"):
        self.history.replace(OPT, old, new)
        commit = self.history.commit(subject)
        self.history.add_harmless(1)
        return commit

    def measure(self, *more, status=0):
        return self.bisect("--run", COMMAND, "--measure", "vgprs", *more, status=status)

    def test_a_step_is_found_with_its_lines_and_its_patch(self):
        self.history.add_harmless(2)
        self.history.replace(OPT, "Unrelated = 8", "Unrelated = 9")
        guilty = self.change("Registers += 0", "Registers += 33")
        verdict = self.measure()
        self.assert_found(verdict, guilty, patch_value=64, hunks_searched=2)
        self.assertLessEqual({"name": "vgprs", "function": "gemm", "good": 64, "bad": 97,
                              "before": 64, "after": 97}.items(), verdict["measure"].items())
        self.assertEqual(self.apply_patch(verdict), ["  Registers += 0;"])

        text = self.culprit("bisect", "--good", self.good, "--run", COMMAND, "--measure", "vgprs")
        self.assertRegex(" ".join(text.stdout.split()),
                         f"^{guilty[:12]} .*raises the VGPRs of `gemm` from 64 to 97, and lowers "
                         "its occupancy from 8 to 5.")
        fix = self.history.commit("[opt] Allocate as before")
        verdict = self.report("bisect", "--find-fix", "--bad", guilty, "--run", COMMAND,
                              "--measure", "occupancy")["failures"][0]["verdict"]
        self.assert_found(verdict, fix, cause="fix")
        self.assertEqual([verdict["measure"][side] for side in ("before", "after")], [5, 8])

    def test_two_steps_are_named_largest_first_also_for_a_test(self):
        smaller = self.change("Registers += 0", "Registers += 13")
        larger = self.change("int More = 0", "int More = 20")
        verdict = self.bisect("doubling.ll", "--measure", "vgprs")
        self.assert_found(verdict, larger, also=[smaller], patch_value=77)
        self.assertEqual([round(step["share"], 2) for step in verdict["measure"]["steps"]],
                         [0.61, 0.39])
        self.assertIn("measure", self.measure("--threshold", "60%", status=1))


class OfToolchains(Story):
    def toolchains(self, *scripts):
        """Each script is the llc of one."""
        options = []
        for number, script in enumerate(scripts):
            tool = self.folder / f"release-{number}/bin/llc"
            tool.parent.mkdir(parents=True, exist_ok=True)
            tool.write_text(f"#!/bin/sh\n{script}\n")
            tool.chmod(0o755)
            options += ["--toolchain", tool.parent.parent]
        return options

    def measure(self, scripts, name, *more, command="llc", status=0):
        return self.report("bisect", *self.toolchains(*scripts), "--run", command, "--measure",
                           name, *more, cwd=self.folder, status=status)["failures"][0]["verdict"]

    def test_real_assembly_code_objects_and_remarks(self):
        (self.folder / "k.ll").write_text(KERNELS.read_text())
        scripts = [f'exec {LLC} "$@"', f'exec {LLC} "$@" -O0']
        for output in ("-o -", "", "-filetype=obj -o k.hsaco", "-filetype=obj -o -"):
            verdict = self.measure(scripts, "code-size", command=f"llc -mcpu=gfx90a k.ll {output}")
            self.assertEqual(verdict["toolchains"], [str(self.folder / "release-1")])
            self.assertEqual(verdict["measure"]["function"], "calls")
            self.assertEqual(verdict["measure"]["good"], 72)
            self.assertIn("first_pass", verdict)
        for output in ("-filetype=obj -o -", "-o /dev/null -pass-remarks-analysis=kernel-res"):
            verdict = self.measure([scripts[0]] * 2, "agprs", status=1,
                                   command=f"llc -mcpu=gfx90a k.ll {output}")
            self.assertEqual(verdict["measure"]["good"], verdict["measure"]["bad"])

    def test_ends_that_do_not_differ_and_drift_blame_nobody(self):
        same = self.culprit("bisect", *self.toolchains("echo 7", "echo 7"), "--run", "llc",
                            "--measure", "printed", status=1)
        self.assertRegex(" ".join(same.stdout.split()), "^The ends do not differ .* 7 .* 7 ")
        drift = self.measure([f"echo {100 + number}" for number in range(16)], "printed", status=1)
        self.assertEqual((drift["status"], drift.get("toolchains")), ("ambiguous", None))

    def test_an_improvement_blames_nobody(self):
        verdict = self.measure(["echo '; Occupancy: 4'", "echo '; Occupancy: 8'"], "occupancy",
                               status=1)
        self.assertEqual(verdict["status"], "not-reproduced")
        self.assertTrue(verdict["measure"]["better"])

    def test_a_toolchain_without_a_number_is_untestable_and_never_zero(self):
        verdict = self.measure(["echo 50", "echo none", "echo 50", "exit 1", "echo 50", "echo 20"],
                               "printed")
        self.assertEqual(verdict["toolchains"], [str(self.folder / "release-5")])
        self.assertNotIn(0, [probe.get("value") for probe in verdict["probes"]])

    def test_memory_has_an_interval_and_the_page_a_plot(self):
        scripts = [f"dd if=/dev/zero of=/dev/null count=1 bs={size}M 2>&1" for size in (8, 8, 40)]
        verdict = self.measure(scripts, "memory")
        self.assertEqual(verdict["toolchains"], [str(self.folder / "release-2")])
        interval = verdict["measure"]["interval"]
        self.assertTrue(20 << 20 < interval["low"] <= interval["high"] < 50 << 20, interval)
        page = self.culprit("bisect", *self.toolchains(*scripts), "--run", "llc", "--measure",
                            "memory", "--format", "html").stdout
        self.assertEqual(len(re.findall("<circle", page)), 3)

    def test_a_rule_of_the_users(self):
        (self.folder / "rules").mkdir()
        (self.folder / "rules/own.toml").write_text(
            "[[measure]]\nname = 'waits'\npatterns = ['s_waitcnt']\n")
        verdict = self.measure(["echo s_waitcnt", "echo s_waitcnt s_waitcnt"], "waits", "--rules",
                               self.folder / "rules")
        self.assertEqual([verdict["measure"][end] for end in ("good", "bad")], [1, 2],
                         json.dumps(verdict))

    def test_bad_input_is_refused(self):
        for scripts, options, words in (
                (("echo 1", "echo 2"), ["--measure", "vgprs"], "has no number for vgprs"),
                (("exit 3", "echo 2"), ["--measure", "printed"], "at the good end"),
                (("echo 1", "echo 2"), ["--measure", "vgpr"], "give one of"),
                (("echo 1", "echo 2"), ["--threshold", "5%"], "name that with --measure"),
                (("echo 1", "echo 2"), ["--measure", "time", "--threshold", "much"], "such as 5%"),
                (("echo DEBUG build", "echo"), ["--measure", "time"], "not optimised")):
            self.assert_refused(["bisect", *self.toolchains(*scripts), "--run", "llc", *options],
                                words)
