"""My change, my command, which fix, and which part of a merge."""
import subprocess

from example.stories import COMBINER, DOUBLING_TEST, SPLIT_TEST, SPLITTER, break_splitting
from harness import CORE, Story, snapshot

TEST = ("--test", SPLIT_TEST)


class Uncommitted(Story):
    def test_the_guilty_edit_among_staged_unstaged_and_new_files(self):
        self.assert_refused(["bisect", "--uncommitted", *TEST], "no uncommitted changes")
        self.assert_refused(["bisect", "--uncommitted", *TEST, "--bad", "HEAD"], "go together")
        self.history.write("llvm/include/llvm/Limits.h", "constexpr int Most = 4;\n")
        self.history.replace(CORE, "using namespace", '#include "llvm/Limits.h"\nusing namespace')
        self.history.git("add", CORE)
        self.history.add_constant(COMBINER)
        self.history.replace(SPLITTER, "Costs[Part] < Costs", "Costs[Part] <= Costs")
        self.history.write("build/CMakeCache.txt", "")
        before = snapshot(self.history.root)
        verdict = self.report("bisect", "--uncommitted", *TEST)["failures"][0]["verdict"]
        self.assertEqual(([hunk["path"] for hunk in verdict["hunks"]], verdict["hunks_searched"]),
                         ([SPLITTER], 4))
        said = self.culprit("bisect", "--uncommitted", *TEST).stdout
        self.assertTrue(said.startswith("Your uncommitted work is to blame."), said)
        self.assertEqual(snapshot(self.history.root), before)
        self.apply_patch(verdict)
        self.assertEqual(self.history.git("diff", "--name-only"), COMBINER)


class Command(Story):
    def setUp(self):
        super().setUp()
        self.own = self.folder / "bug-report"
        self.own.mkdir()
        (self.own / "input.ll").write_text(self.history.read(DOUBLING_TEST))

    def run_command(self, command, *more):
        return self.report("bisect", "--repo", self.history.root, "--good", self.good,
                           "--run", command, *more, cwd=self.own)["failures"][0]

    def add_to_combiner(self, statement, subject):
        fold = "  Instruction.replace("
        self.history.replace(COMBINER, fold, f"  {statement}\n{fold}")
        return self.history.commit(subject)

    def test_a_script_with_skips_gets_only_the_tools_that_it_runs(self):
        self.history.add_harmless(3)
        guilty = self.add_to_combiner("return;", "[InstCombine] Stop folding")
        self.history.add_harmless(3)
        (self.own / "try.sh").write_text(
            'tool=opt\n$tool -passes=instcombine input.ll > out || exit 125\ngrep -q shl out\n')
        verdict = self.run_command("sh try.sh")["verdict"]
        self.assert_found(verdict, guilty, cause="regression")
        self.assertIn("--run 'sh try.sh'", verdict["repeat"])
        self.assertEqual([path.name for path in self.work.glob("*/*/build-*/bin/*")
                          if path.name != "llvm-lit"], ["opt"])

    def test_a_crash_stays_the_same_crash(self):
        self.history.replace(COMBINER, "#define", "#include <cassert>\n#define")
        self.add_to_combiner('assert(!"an older fault");', "[InstCombine] Assert one thing")
        self.history.add_harmless(2)
        self.history.replace(COMBINER, '  assert(!"an older fault");\n', "")
        self.history.commit("[InstCombine] Drop an assertion")
        self.history.add_harmless(1)
        guilty = self.add_to_combiner('assert(!"the reported fault");', "[InstCombine] Assert more")
        failure = self.run_command("opt -passes=instcombine input.ll", "--proof", "boundary")
        self.assert_found(failure["verdict"], guilty)
        self.assertEqual(failure["kind"], "crash")
        self.assertIn("the reported fault", failure["message"])

    def test_a_command_that_never_gets_to_a_commits_tool_is_refused(self):
        self.history.add_harmless(1)
        (self.own / "build/bin").mkdir(parents=True)
        (self.own / "build/bin/opt").symlink_to("/bin/false")
        (self.own / "try.sh").write_text("opt input.ll | $PWD/build/bin/opt\n")
        for command, words in (("build/bin/opt input.ll", "write only 'opt'"),
                               ("sh try.sh", "write only 'opt'"),
                               ("grep -q shl input.ll", "none of the tools"),
                               ("opt inptu.ll", "cannot open 'inptu.ll'"),
                               ("opt -passes=instcombin input.ll", "unknown pass name"),
                               ("opt input.ll | gerp shl", "gerp")):
            self.assert_refused(["bisect", "--repo", self.history.root, "--run", command], words,
                                cwd=self.own)

    def test_a_timeout_can_be_the_failure(self):
        guilty = self.add_to_combiner("for (volatile bool Spin = true; Spin;) {}", "Wait")
        failure = self.run_command("opt -passes=instcombine input.ll", "--test-timeout", "1",
                                   "--narrow", "never")
        self.assert_found(failure["verdict"], guilty)
        self.assertEqual(failure["kind"], "timeout")

    def test_toolchains_and_prebuilt_tools(self):
        commits = [self.good, *self.history.add_harmless(3)]
        for number, commit in enumerate(commits):
            tool = self.folder / commit / "bin/opt"
            tool.parent.mkdir(parents=True)
            tool.write_text(f"#!/bin/sh\nexit {3 * (number >= 2)}\n")
            tool.chmod(0o755)
        toolchains = [f"--toolchain={self.folder / commit}" for commit in commits]
        verdict = self.report("bisect", "--run", "opt", *toolchains)["failures"][0]["verdict"]
        self.assertEqual(verdict["toolchains"], [str(self.folder / commits[2])])
        failure = self.run_command("opt", "--prebuilt", f"sh -c 'echo {self.folder}/$0'")
        self.assert_found(failure["verdict"], commits[2], builds=0)


class FindFix(Story):
    def find_fix(self, failing, *test):
        report = self.report("bisect", "--find-fix", "--bad", failing, *test)
        return report["failures"][0]["verdict"]

    def test_a_fix_that_brings_its_test_works_alone(self):
        release = break_splitting(self.history)
        self.history.add_harmless(5)
        self.history.replace(SPLITTER, "Costs[Part] <= Costs", "Costs[Part] < Costs")
        new_test = SPLIT_TEST.replace("kernels", "ties")
        self.history.write(new_test, self.history.read(SPLIT_TEST))
        fix = self.history.commit("[AMDGPU] Prefer the first partition")
        self.history.add_harmless(5)
        verdict = self.find_fix(release, "--test", new_test)
        self.assert_found(verdict, fix, cause="fix")
        self.assertIn(f"git cherry-pick -x {fix[:12]}", verdict["fix"])
        self.assert_refused(["bisect", "--find-fix", *TEST], "--bad")
        self.assert_refused(["bisect", "--find-fix", *TEST, "--bad", "HEAD", "--good", release],
                            "has to come before")
        self.history.git("checkout", "--quiet", release)
        self.assertEqual(len(self.apply_patch(verdict)), 1)

    def test_a_fix_that_builds_on_another_commit_does_not(self):
        release = break_splitting(self.history)
        self.history.replace("llvm/include/llvm/IR/Module.h", "bool contains",
                             "inline bool less(long A, long B) { return A < B; }\nbool contains")
        self.history.commit("[IR] Add a comparison")
        self.history.replace(SPLITTER, "Costs[Part] <= Costs[Cheapest]",
                             "less(Costs[Part], Costs[Cheapest])")
        fix = self.history.commit("[AMDGPU] Use the comparison")
        self.history.add_harmless(2)
        verdict = self.find_fix(release, *TEST)
        self.assert_found(verdict, fix, cause="fix", patch=None)
        self.assertIn("does not build", verdict["no_patch"])


class Merges(Story):
    def merge(self, upstream, resolve=None):
        """Both sides edit one line of the splitter, and `upstream` adds its own commits."""
        line = "std::vector<Module> Result"
        self.history.git("checkout", "--quiet", "-b", "upstream")
        self.history.replace(SPLITTER, line, f"/* Upstream */ {line}")
        self.history.commit("[AMDGPU] Add a remark")
        result = upstream()
        self.history.git("checkout", "--quiet", "main")
        self.history.replace(SPLITTER, line, f"/* Downstream */ {line}")
        self.good = self.history.commit("Add our own remark")
        with self.assertRaises(subprocess.CalledProcessError):
            self.history.git("merge", "--quiet", "upstream")
        self.history.git("checkout", "--quiet", "--theirs", SPLITTER)
        if resolve:
            self.history.replace(SPLITTER, *resolve)
        merge = self.history.commit("Merge upstream")
        self.history.add_harmless(2)
        return merge, result

    def test_the_upstream_commit_is_named_though_its_file_conflicts(self):
        def upstream():
            self.history.add_harmless(6)
            guilty = break_splitting(self.history)
            self.history.add_harmless(6)
            return guilty
        merge, guilty = self.merge(upstream)
        verdict = self.bisect(*TEST)
        self.assert_found(verdict, merge, upstream=guilty, cause="regression")
        for probe in verdict["probes"] + verdict["control"]:
            self.history.git("cat-file", "-e", probe["commit"])
        self.apply_patch(verdict)

    def test_or_else_the_resolution(self):
        merge, _ = self.merge(lambda: self.history.add_harmless(4),
                              resolve=("Costs[Part] < Costs", "Costs[Part] <= Costs"))
        verdict = self.bisect(*TEST)
        self.assert_found(verdict, merge, upstream=None, by_resolution=True)
        self.assertEqual([hunk["function"] for hunk in verdict["hunks"]], ["cheapestPart"])
