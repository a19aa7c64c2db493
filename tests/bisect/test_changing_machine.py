"""Results from different times, or different tools, must never add up to a blame."""
import shutil

from example.hazards import run_case, wrongly_blamed
from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import ATTRIBUTOR, ATTRIBUTOR_TEST, CORE, CULPRIT, Story

TEST = ("--test", SPLIT_TEST)


class ChangingMachine(Story):
    def add_run_line(self, command):
        self.history.replace(SPLIT_TEST, "; RUN:", f"; RUN: {command}\n; RUN:")

    def add_code(self, count):
        for _ in range(count):
            self.history.add_constant(SPLITTER)
            commit = self.history.commit("[AMDGPU] Add a limit")
        return commit

    def assert_nobody(self, verdict, status):
        self.assertEqual((verdict["status"], verdict["commits"]), (status, []))
        self.assertIn("environment changed", verdict["notes"][0])

    def test_it_breaks_after_a_run_found_the_next_good_end_good(self):
        needed = self.folder / "needed"
        needed.touch()
        self.add_run_line(f"test -e {needed}")
        self.good = self.history.commit("Need a file")
        middle = self.add_code(1)
        self.assertEqual(self.bisect(*TEST, status=1)["status"], "not-reproduced")
        needed.unlink()
        self.good = middle
        self.add_code(1)
        self.assert_nobody(self.bisect(*TEST), "already-failing")

    def test_it_heals_after_a_run_found_every_commit_bad(self):
        needed = self.folder / "needed"
        self.add_run_line(f"test -e {needed}")
        self.good = self.history.commit("Need a file")
        guilty = break_splitting(self.history)
        self.add_code(2)
        self.bisect(*TEST, "--proof", "boundary")
        needed.touch()
        self.assert_found(self.bisect(*TEST, "--proof", "boundary"), guilty)

    def test_a_header_outside_the_tree_changes_after_the_good_end_was_built(self):
        header = self.folder / "compare.inc"
        header.write_text("<\n")
        self.history.replace(SPLITTER, "Costs[Part] < Costs",
                             f'Costs[Part]\n#include "{header}"\nCosts')
        middle = self.history.commit("Use the system's comparison")
        self.assertEqual(self.bisect(*TEST, status=1)["status"], "not-reproduced")
        header.write_text("<=\n")
        self.good = middle
        self.add_code(1)
        self.assert_nobody(self.bisect(*TEST), "already-failing")

    def test_the_test_fails_until_the_first_rebuild(self):
        # The machine heals once it has seen a second version of the tool.
        seen = self.folder / "seen"
        self.add_run_line(f"sh -c 'cksum < $(command -v llvm-split) >> {seen}; "
                          f"test $(sort -u {seen} | wc -l) -gt 1'")
        self.good = self.history.commit("Watch the tool")
        self.history.replace(SPLITTER, "F.Body.size()", "2 * F.Body.size()")
        self.history.commit("[AMDGPU] Double the costs of kernels in a split")
        self.add_code(1)
        self.assert_nobody(self.bisect(*TEST, status=1), "not-reproduced")

    def test_an_outage_of_setup_is_not_remembered(self):
        guilty = break_splitting(self.history)
        bad = self.add_code(1)
        outage = self.folder / "outage"
        arguments = [*TEST, "--proof", "boundary", "--setup", f"! grep $CULPRIT_COMMIT {outage}"]
        for commit in (bad, guilty):
            outage.write_text(commit)
            verdict = self.bisect(*arguments, status=1)
            self.assertEqual(verdict["status"], "interrupted")
            self.assertIn(f"--setup failed at {commit[:12]}", verdict["notes"][0])
        outage.write_text("")
        self.assert_found(self.bisect(*arguments), guilty)

    def test_a_compiled_python_file_that_a_full_disk_cut_short(self):
        guilty = break_splitting(self.history)
        users_cache = self.folder / "python"
        for cache in ("", str(users_cache)):
            self.environment["PYTHONPYCACHEPREFIX"] = cache
            self.assert_found(self.bisect(*TEST), guilty)
            compiled = list((users_cache if cache else self.work).rglob("main.*.pyc"))
            self.assertTrue(compiled)
            for file in compiled:
                file.write_bytes(file.read_bytes()[:100])
        self.assert_found(self.bisect(*TEST), guilty)

    def test_prebuilt_tools_that_differ_from_those_built_here_prove_nothing(self):
        self.history.replace(ATTRIBUTOR, "no-workitem-id-x", "no-item-x")
        self.history.build_log(self.folder / "build-bot")
        self.history.git("checkout", "--quiet", ".")
        self.history.add_constant(CORE)
        bad = self.history.commit("[IR] Add a limit")
        shutil.copytree(self.folder / "build-bot/bin", self.folder / bad / "bin", symlinks=True)
        verdict = self.bisect("--test", ATTRIBUTOR_TEST, "--prebuilt",
                              f'cd {self.folder}/"$CULPRIT_COMMIT" && pwd #', status=1)
        self.assertEqual((verdict["status"], verdict["commits"]), ("not-reproduced", []))

    def test_sides_with_the_same_programs_and_the_same_test_clear_the_commit(self):
        # The test looks at which commit is checked out, and so tells any two apart.
        self.add_run_line("sh -c '! git -C %S log -1 --format=%%s | grep Comment'")
        self.good = self.history.commit("Read the log")
        self.history.write(CORE, self.history.read(CORE) + "// The end.\n")
        self.history.commit("Comment on the end")
        verdict = self.bisect(*TEST, status=1)
        self.assertEqual(verdict["status"], "ambiguous")
        self.assertIn("same programs", verdict["notes"][0])

    def test_a_few_generated_histories(self):
        for seed in range(3):
            case, verdict = run_case(CULPRIT, self.history, seed)
            self.assertEqual(wrongly_blamed(case, verdict), [], case.hazards)
            self.assertTrue(set(case.culprits) & set(verdict["commits"]) or not case.culprits)
