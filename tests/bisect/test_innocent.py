"""Histories in which an experiment points at a commit that is not to blame."""
import subprocess

from ci.fakemaster import FakeMaster
from ci.standin import StandIn
from example.stories import SPLIT_TEST, SPLITTER
from harness import ATTRIBUTOR, ATTRIBUTOR_TEST, Story

TEST = ("--test", SPLIT_TEST)
HEADER = "llvm/lib/Target/AMDGPU/AMDGPU.h"
DRIVER = "llvm/tools/llvm-split/llvm-split.cpp"


class NewTests(Story):
    def add_test(self, run):
        self.test = "llvm/test/Other/new.ll"
        self.history.write(self.test, f"; RUN: opt %s\n; RUN: {run}\n")
        return self.history.commit("[test] Add a test")

    def test_a_bot_whose_machine_changes_blames_nobody_and_posts_nothing(self):
        self.add_test(f"test ! -e {self.folder}/changed")
        master, api = FakeMaster(self), StandIn(self)
        master.add_build("bot", self.history.add_harmless(2)[-1])
        (self.folder / "changed").touch()
        master.add_build("bot", self.history.add_harmless(2)[-1], self.failure_log().read_text())
        self.environment.update(GITHUB_API_URL=api.url, GITHUB_TOKEN="token-for-the-stand-in")
        report = self.report("nightly", "--buildbot", master.url, "--github-repo", "o/r", "--post")
        verdict = report["failures"][0]["verdict"]
        self.assertEqual((verdict["status"], verdict["commits"], verdict.get("never_passed")),
                         ("already-failing", [], True))
        self.assertEqual(api.requests, [])

    def test_a_machine_that_prints_something_else_makes_no_test_wrong(self):
        printed = self.folder / "printed"
        added = self.add_test(f"cat {printed} | FileCheck %s\n; CHECK: the page size is 4")
        master = FakeMaster(self)
        master.add_build("bot", self.history.add_harmless(2)[-1])
        printed.write_text("the page size is 8\n")
        bad = self.history.add_harmless(1)[0]
        log = self.failure_log()

        def assert_nobody(*arguments):
            verdict = self.bisect(*arguments, status=1)
            self.assertEqual((verdict["status"], verdict.get("never_passed"), verdict.get("patch")),
                             ("ambiguous", True, None))
        assert_nobody("--test", self.test)
        self.assert_found(self.bisect(log), added, cause="wrong-test")
        printed.write_text("the page size is 2\n")
        assert_nobody(log, "--fresh")
        printed.write_text("the page size is 8\n")
        master.add_build("bot", bad, log.read_text())
        self.culprit("nightly", "--buildbot", master.url, "--bisect-budget", "0")
        assert_nobody(log, "--fresh")

    def test_nor_is_a_line_blamed_that_a_bot_has_passed_in_an_older_test(self):
        self.history.replace(SPLIT_TEST, "; RUN:",
                             f"; RUN: test ! -e {self.folder}/changed\n; RUN:")
        added = self.history.commit("[test] Check one more thing")
        master, api = FakeMaster(self), StandIn(self)
        master.add_build("bot", self.history.add_harmless(1)[-1])
        (self.folder / "changed").touch()
        master.add_build("bot", self.history.add_harmless(1)[-1], self.failure_log().read_text())
        self.environment.update(GITHUB_API_URL=api.url, GITHUB_TOKEN="token-for-the-stand-in")
        report = self.report("nightly", "--buildbot", master.url, "--github-repo", "o/r", "--post")
        verdict = report["failures"][0]["verdict"]
        self.assertEqual((verdict["status"], verdict["commits"], verdict.get("patch")),
                         ("already-failing", [], None))
        self.assertIn(added[:12], verdict["notes"][0])
        self.assertEqual(api.requests, [])
        report = self.report("bisect", f"{master.url}/#/builders/1/builds/2")
        verdict = report["failures"][0]["verdict"]
        self.assertEqual((verdict["status"], verdict.get("earlier")), ("already-failing", None))
        self.assertIn(added[:12], " ".join(verdict["notes"]))

    def test_a_configuration_that_lacks_something_blames_nobody(self):
        added = self.add_test("a-program-of-the-bots")
        self.history.add_harmless(2)
        verdict = self.bisect("--test", self.test, status=1)
        self.assertEqual((verdict["status"], verdict["commits"], verdict.get("proof")),
                         ("ambiguous", [added], None))
        said = self.culprit("bisect", "--test", self.test, "--good", "HEAD~").stdout
        self.assertIn("the test has never passed here", said.splitlines()[0])

    def test_a_new_test_that_passes_on_the_code_before_it_blames_its_commit(self):
        test = "llvm/test/CodeGen/AMDGPU/new.ll"
        self.history.write(test, self.history.read(ATTRIBUTOR_TEST))
        guilty = self.break_attributor()
        verdict = self.bisect("--test", test)
        self.assert_found(verdict, guilty, proof="added")
        self.assertEqual([side["outcome"] for side in verdict["control"]], ["good", "bad"])


class TwoCommits(Story):
    def test_a_constant_that_is_used_and_later_lowered(self):
        self.history.replace(HEADER, "void combine", "constexpr int MostParts = 8;\nvoid combine")
        self.good = self.history.commit("[AMDGPU] Add a limit")
        self.history.replace(SPLITTER, "Part < Costs.size();",
                             "Part < Costs.size() && Part < MostParts;")
        first = self.history.commit("[AMDGPU] Limit the parts in module splitting")
        self.history.add_harmless(4)
        self.history.replace(HEADER, "MostParts = 8", "MostParts = 1")
        guilty = self.history.commit("Tune a constant")
        self.history.add_harmless(2)
        self.assert_found(self.bisect(*TEST), guilty, **{"with": first})

    def test_a_mend_in_another_file_that_is_taken_away(self):
        self.history.replace(SPLITTER, "Costs(Parts);", "Costs(Parts - 1);")
        first = self.history.commit("[AMDGPU] Keep a spare part in module splitting")
        self.history.replace(DRIVER, "), Parts)) {", "), Parts + 1)) {")
        self.history.commit("Ask for one more")
        self.history.add_harmless(4)
        self.history.replace(DRIVER, "Parts + 1)) {", "Parts * 1)) {")
        guilty = self.history.commit("Tidy up")
        self.history.add_harmless(1)
        self.assert_found(self.bisect(*TEST), guilty, **{"with": first})
        self.assert_found(self.bisect(*TEST, "--proof", "boundary"), guilty)

    def test_a_definition_that_cmake_turns_on_later(self):
        self.history.replace(ATTRIBUTOR, "void llvm::",
                             "#ifdef BRIEF\n#define usesWorkItemId(F) 1\n"
                             "#endif\nvoid llvm::")
        self.history.commit("[AMDGPU] Allow the attributor to leave out workitem-id-x")
        self.history.add_harmless(3)
        self.history.replace("llvm/CMakeLists.txt", "foreach(library",
                             "add_compile_definitions(BRIEF)\nforeach(library")
        guilty = self.history.commit("Be brief")
        self.history.add_harmless(1)
        self.assert_found(self.bisect("--test", ATTRIBUTOR_TEST), guilty)

    def test_a_definition_that_a_header_turns_on_later(self):
        self.history.replace(ATTRIBUTOR, "void llvm::",
                             "#ifdef BRIEF\n#define usesWorkItemId(F) 1\n"
                             "#endif\nvoid llvm::")
        first = self.history.commit("[AMDGPU] Allow the attributor to leave out workitem-id-x")
        self.history.write(HEADER, self.history.read(HEADER) + "#define BRIEF\n")
        guilty = self.history.commit("Tune")
        self.history.add_harmless(1)
        verdict = self.bisect("--test", ATTRIBUTOR_TEST)
        self.assert_found(verdict, guilty)
        self.assertEqual(verdict.get("with", first), first)


class DroppedInAMerge(Story):
    def merge(self, *upstream):
        """Our side edits the line that upstream's first commit does, and keeps its own."""
        self.history.git("checkout", "--quiet", "-b", "upstream")
        for edits in upstream:
            for edit in edits:
                self.history.replace(*edit)
            self.history.commit("[AMDGPU] Count the parts in another way")
        self.history.git("checkout", "--quiet", "main")
        self.history.replace(DRIVER, "), Parts)) {", "), Parts)) { // Ours")
        self.good = self.history.commit("Add our own remark")
        with self.assertRaises(subprocess.CalledProcessError):
            self.history.git("merge", "--quiet", "upstream")
        self.history.git("checkout", "--quiet", "--ours", DRIVER)
        merge = self.history.commit("Merge upstream")
        verdict = self.bisect(*TEST)
        self.assert_found(verdict, merge, upstream=None, by_resolution=True)
        self.assertIn(f"The two sides conflict in {DRIVER}.", verdict["notes"])

    MORE = (DRIVER, "), Parts)) {", "), Parts + 1)) {")
    FEWER = (SPLITTER, "Costs(Parts);", "Costs(Parts - 1);")

    def test_half_of_one_commit(self):
        self.merge([self.MORE, self.FEWER])

    def test_a_commit_that_a_later_one_relies_on(self):
        self.merge([self.MORE], [self.FEWER])
