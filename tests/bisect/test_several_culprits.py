"""Marks, renames and second faults that stand between a failure and its commit."""
import os
from unittest import mock

from ci.fakemaster import FakeMaster
from example.stories import SPLIT_TEST, break_splitting
from harness import ATTRIBUTOR, ATTRIBUTOR_TEST, CORE, Story

UNIFORMITY = "llvm/lib/Analysis/UniformityAnalysis.cpp"
CASTING = "llvm/include/llvm/Casting.h"


class SeveralCulprits(Story):
    def test_the_culprit_marks_the_test_xfail_and_a_later_commit_removes_the_mark(self):
        self.history.write(SPLIT_TEST, "; XFAIL: *\n" + self.history.read(SPLIT_TEST))
        guilty = break_splitting(self.history)
        self.history.replace(SPLIT_TEST, "; XFAIL: *\n", "")
        self.history.commit("Expect no failure")
        self.assert_found(self.bisect("--test", SPLIT_TEST), guilty)

    def test_the_commit_that_makes_a_marked_test_pass_is_found(self):
        self.history.write(SPLIT_TEST, "; XFAIL: *\n" + self.history.read(SPLIT_TEST))
        self.good = break_splitting(self.history)
        self.history.git("checkout", "--quiet", "HEAD~", "--", "llvm/lib")
        guilty = self.history.commit("[AMDGPU] Mend the split")
        # Debian's lit does not count an unexpected pass as a failure, so it has to be asked.
        with mock.patch.dict(os.environ, LIT_OPTS="--show-xpass"):
            log = self.failure_log()
        self.assert_found(self.bisect(log), guilty)

    def test_two_commits_each_break_the_same_test(self):
        first = break_splitting(self.history)
        self.history.add_harmless(1)
        self.history.replace(CORE, "F.Header.c_str()", "F.Header.substr(0, 28).c_str()")
        second = self.history.commit("[IR] Shorten long headers")
        verdict = self.bisect("--test", SPLIT_TEST)
        self.assert_found(verdict, first, also=[second])
        self.assertNotIn("revert", verdict["fix"])


class OneAssertion(Story):
    """Two commits make different tests die of one assertion, in a function that they share."""

    def setUp(self):
        super().setUp()
        self.history.write(CASTING, "#include <cassert>\ninline void cast(bool IsA) {\n"
                           '  assert(IsA && "cast<Ty>() argument of incompatible type!");\n}\n')
        self.history.write(ATTRIBUTOR_TEST.replace("no-", "again-no-"),
                           self.history.read(ATTRIBUTOR_TEST))
        self.good = self.history.commit("Add cast")

    def crash(self, path, before):
        self.history.replace(path, "#define DEBUG", '#include "llvm/Casting.h"\n#define DEBUG')
        self.history.replace(path, before, f"cast(false);\n{before}")
        return self.history.commit("Cast it")

    def crash_attributor(self):
        return self.crash(ATTRIBUTOR, "for (Function &F")

    def crash_uniformity(self):
        return self.crash(UNIFORMITY, "for (const Function &F")

    def culprits(self, failures):
        return {entry["test"].split("/")[-1]: entry["verdict"]["commits"] for entry in failures}

    def test_each_test_gets_its_culprit(self):
        first, second = self.crash_attributor(), self.crash_uniformity()
        log = self.failure_log()
        self.assertEqual({one["group"] for one in self.report("triage", log)["failures"]}, {1})
        failures = self.report("bisect", log, "--good", self.good)["failures"]
        self.assertEqual(self.culprits(failures), {
            "no-workitem-id.ll": [first], "again-no-workitem-id.ll": [first],
            "workitem.ll": [second]})
        self.assertEqual({one["group"] for one in failures}, {1, 2})

    def test_nightly_splits_off_a_test_that_joins_the_problem_later(self):
        master = FakeMaster(self)
        master.add_build("bot", self.good)
        second = self.crash_uniformity()
        master.add_build("bot", second, self.failure_log().read_text())
        nightly = ["nightly", "--buildbot", master.url]
        self.assertEqual(self.culprits(self.report(*nightly)["failures"]),
                         {"workitem.ll": [second]})
        self.history.git("rm", "--quiet", ATTRIBUTOR_TEST)
        first = self.crash_attributor()
        master.add_build("bot", first, self.failure_log().read_text())
        for _ in range(2):
            self.assertEqual(self.culprits(self.report(*nightly)["failures"]),
                             {"workitem.ll": [second], "again-no-workitem-id.ll": [first]})
