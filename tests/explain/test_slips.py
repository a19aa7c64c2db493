"""The first minute: names that are typed short, the wrong folder, and a log that is too long."""
import re

from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import ATTRIBUTOR_TEST, Story

FAILURE = """\
FAIL: LLVM :: {test} ({number} of 900)
******************** TEST 'LLVM :: {test}' FAILED ********************
Exit Code: 1

Command Output (stderr):
--
RUN: at line 1: /b/bin/{tool} < /b/llvm/test/{test} | /b/bin/FileCheck /b/llvm/test/{test}
/b/llvm/test/{test}:3:10: error: CHECK: expected string not found in input
; CHECK: value{number}
         ^
--

********************
"""


class Slips(Story):
    def planned(self, *arguments, **options):
        [failure] = self.report("bisect", *arguments, "--dry-run", **options)["failures"]
        self.assertIn("plan", failure)
        return failure["test"]

    def test_a_test_has_the_same_names_in_every_command(self):
        self.history.write("llvm/test/Other/lanes.ll", "; RUN: opt %s\n")
        self.history.commit("Add a test")
        for name in ("test/tools/llvm-split/AMDGPU/kernels.ll", "AMDGPU/kernels.ll", "kernels"):
            self.assertEqual(self.planned("--test", name), SPLIT_TEST)
            self.assertEqual(self.report("map", name)["tests"][0]["test"], SPLIT_TEST)
        for name in ("kernels.ll", SPLIT_TEST):
            self.assertEqual(self.planned(name), SPLIT_TEST)
        for command in (["bisect"], ["bisect", "--test"], ["map"]):
            self.assert_refused([*command, "kernel.ll"], f"did you mean {SPLIT_TEST}?")
        self.assert_refused(["bisect", "lanes.ll"], "could mean 2 tests", "more of the path")
        self.assert_refused(["bisect", "missing.log"], "No such file")
        self.history.write("llvm/test/Other/new.ll", "; RUN: opt %s\n")
        self.assert_refused(["bisect", "llvm/test/Other/new.ll"], "pass --uncommitted")

    def test_from_a_build_folder_with_uncommitted_work(self):
        build = self.folder / "build"
        self.history.commit("Change nothing")
        self.history.build_log(build)
        self.assertEqual(self.planned("kernels.ll", cwd=build / "bin"), SPLIT_TEST)
        self.assertEqual(self.planned("kernels.ll", "--build-dir", build, cwd="/"), SPLIT_TEST)

        self.history.replace(SPLITTER, "Costs[Part] < Costs", "Costs[Part] <= Costs")
        self.assertIn("pass --uncommitted", self.bisect("kernels.ll", status=1)["notes"][0])
        verdict = self.bisect("kernels.ll", "--uncommitted")
        self.assertTrue(verdict["fix"].startswith("Mend the guilty lines of your change."))
        self.assertNotIn("commit", verdict["why"] + verdict["fix"])

    def test_a_reason_cites_only_files_that_are_listed(self):
        for path in self.history.git("ls-files", "llvm/lib/*.cpp", "llvm/tools/*.cpp").split():
            self.history.write(path, self.history.read(path) + "int Unused;\n")
            self.history.commit("Add a variable")
        break_splitting(self.history)
        log = self.folder / "failure.log"
        log.write_text(FAILURE.format(test=ATTRIBUTOR_TEST.removeprefix("llvm/test/"), tool="opt",
                                      number=1))
        [failure] = self.report("triage", log, "--good", self.good)["failures"]
        listed = [file["path"].split("/")[-1] for file in failure["implementation"][:5]]
        cited = re.findall(r"changes (\S+) \(implementation file (\d+)\)",
                           " ".join(suspect["why"] for suspect in failure["suspects"]))
        self.assertTrue(cited)
        self.assertLessEqual({(name, int(place)) for name, place in cited},
                             {(name, place) for place, name in enumerate(listed, 1)})

    def test_200_failures_read_in_one_screen(self):
        tests = ([("tools/llvm-split", "llvm-split")] * 5
                 + [("Transforms/InstCombine", "opt -passes=instcombine")] * 45
                 + [("CodeGen/AMDGPU", "llc")] * 100 + [("CodeGen/X86", "llc")] * 50)
        log = "".join(FAILURE.format(test=f"{folder}/t{number}.ll", tool=tool, number=number)
                      for number, (folder, tool) in enumerate(tests))
        said = self.culprit("triage", "-", stdin=log, cwd="/").stdout
        self.assertLessEqual(len(said.splitlines()), 40, said)
        self.assertRegex(said, r"^200 failures, 3 likely causes\n  Summary:\n"
                               r".*AMDGPU.* and 149 more.*\n.*InstCombine.* and 44 more.*\n.*split")
        self.assertIn("\nfilecheck: LLVM :: CodeGen/AMDGPU/t50.ll\n", said)
        page = self.culprit("triage", "-", "--format", "markdown", stdin=log, cwd="/").stdout
        self.assertEqual(page.count("Likely the same cause"), 3)
