"""What a person asks of a bisection: was it me, what else broke, and on which input."""
from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import ATTRIBUTOR, ATTRIBUTOR_TEST, Story


class Answers(Story):
    def test_a_comment_on_an_innocent_pull_request_names_the_guilty_one(self):
        guilty = break_splitting(self.history)
        self.history.add_harmless(1)
        self.history.add_constant("llvm/lib/Target/X86/X86ISelLowering.cpp")
        innocent = self.history.commit("[X86] Add a limit")
        log = self.failure_log()
        log.write_text("[llvm] Add a limit (PR #1004)\n\n" + log.read_text())
        [suspect] = self.report("triage", log)["failures"][0]["suspects"]
        self.assertLess(suspect["probability"], 0.2)

        verdict = self.report("bisect", log)["failures"][0]["verdict"]
        self.assertEqual([verdict[name] for name in ("status", "commits", "accused", "earlier")],
                         ["already-failing", [], innocent, guilty])
        self.assertEqual(self.culprit("bisect", log).stdout.splitlines()[0],
                         f"{innocent[:12]} (#1004) is not to blame; {guilty[:12]} (#1002) is.")
        self.assertEqual(self.apply_patch(verdict), ["    if (Costs[Part] < Costs[Cheapest])"])

    def test_a_culprit_that_is_already_reverted_at_the_bad_end(self):
        guilty = break_splitting(self.history)
        log = self.failure_log()
        revert = self.history.revert(guilty)
        verdict = self.bisect(log, "--work-dir", self.folder / "work", status=1)
        self.assertEqual((verdict["status"], verdict["reverted_by"]), ("not-reproduced", revert))
        self.assertIn(f"--work-dir {self.folder}/work", verdict["repeat"])

    def test_one_commit_is_one_story_with_all_that_it_breaks(self):
        again = SPLIT_TEST.replace("kernels", "kernels-again")
        self.history.write(again, self.history.read(SPLIT_TEST))
        self.good = self.history.commit("Add a test")
        self.history.replace(SPLITTER, "Costs[Part] < Costs", "Costs[Part] <= Costs")
        guilty = self.break_attributor()
        text = self.culprit("bisect", "--test", SPLIT_TEST, "--test", ATTRIBUTOR_TEST).stdout
        self.assertEqual(text.count(f"Culprit: {guilty[:12]}"), 1)
        self.assertRegex(text, rf"Also breaks:\n +LLVM :: .*no-workitem-id.ll\n +{again}\n")
        for path in (SPLITTER, ATTRIBUTOR):
            self.assertIn(f"Guilty lines: {path}:", text)

    def test_the_input_is_reduced_to_the_function_that_differs(self):
        others = "".join(f"declare void @f{number}()\n" for number in range(20))
        self.history.write(ATTRIBUTOR_TEST, self.history.read(ATTRIBUTOR_TEST) + others)
        self.good = self.history.commit("Extend the test")
        guilty = self.break_attributor()
        verdict = self.bisect("--test", ATTRIBUTOR_TEST, "--reduce")
        self.assert_found(verdict, guilty, first_pass="amdgpu-attributor")
        self.assertNotIn("declare", verdict["reduced_input"])
        self.assertRegex(verdict["reduced_diff"], r"\+define .*amdgpu-no-item-x")
