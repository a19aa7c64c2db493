"""The user's build is not of the bad end, and a header that most files read has changed since."""
import re

from build.userbuild import UserBuildStory
from ci.fakemaster import FakeMaster
from example.stories import DOUBLING_TEST, SPLIT_TEST, SPLITTER, break_splitting, fold_only_if
from harness import snapshot

POPULAR = "llvm/include/llvm/IR/Limits.h"
CHOICE = "Costs[Part] < Costs[Cheapest]"


class Transplants(UserBuildStory):
    finds_builds = True

    def setUp(self):
        super().setUp()
        history = self.history
        history.sources = [one for one in history.sources if not one[1].endswith(".h")]
        history.write(POPULAR, "constexpr int Slack = 0;\n\nconstexpr int Stride = 9;\n")
        self.add_parts(range(40))
        history.replace(SPLITTER, '"AMDGPU.h"\n', '"AMDGPU.h"\n#include "llvm/IR/Limits.h"\n')
        self.before = history.commit("[IR] Split up the module")

    def add_parts(self, numbers):
        parts = [f"Part{number}.cpp" for number in numbers]
        for part in parts:
            self.history.write(f"llvm/lib/IR/{part}", '#include "llvm/IR/Limits.h"\n')
        self.history.replace("llvm/lib/IR/CMakeLists.txt", "Module.cpp",
                             " ".join(["Module.cpp", *parts]))

    def change_popular_header(self):
        self.history.write(POPULAR, f"{self.history.read(POPULAR)}// {self.history.count}\n")
        return self.history.commit("[IR] Explain the limits")

    def end_range(self):
        self.bad = self.history.head()
        self.log = self.failure_log()

    def build_at(self, commit, *settings):
        self.history.git("checkout", "--quiet", commit)
        self.make("-DLLVM_ENABLE_ASSERTIONS=ON", *settings)

    def find(self, *arguments):
        """Without --build-dir."""
        before = snapshot(self.history.root)
        verdict = self.bisect(self.log, "--bad", self.bad, *arguments)
        self.assertEqual(snapshot(self.history.root), before)
        return verdict

    def assert_little_was_compiled(self):
        self.assertEqual([name for name in self.compiled() if name.startswith("Part")], [])
        self.assertLessEqual(len(self.compiled()), 6, self.compiled())

    def test_a_build_from_before_the_range_and_one_from_after_it(self):
        self.change_popular_header()
        self.history.replace(SPLITTER, "using namespace", "// One.\n// Two.\nusing namespace")
        self.good = self.history.commit("[AMDGPU] Explain the splitter")
        self.history.add_harmless(4)
        guilty = break_splitting(self.history)
        self.history.add_harmless(4)
        self.end_range()
        line = self.history.read(SPLITTER).split("<= Costs")[0].count("\n") + 1
        self.change_popular_header()
        after = self.history.add_harmless(2)[-1]

        self.build_at(self.before)
        verdict = self.find()
        self.assert_found(verdict, guilty, proof="transplant", patch_base=self.before)
        self.assert_little_was_compiled()
        self.assertEqual([(hunk["path"], hunk["line"]) for hunk in verdict["hunks"]],
                         [(SPLITTER, line)])
        self.assertEqual({probe["commit"] for probe in verdict["probes"] + verdict["control"]},
                         {self.before})
        said = self.culprit("bisect", self.log, "--good", self.good, "--bad", self.bad)
        self.assertIn("Your build in build is used", said.stderr)
        self.assertRegex(said.stdout, rf"Adding {guilty[:12]} \(#\d+\) to your built commit brings")
        self.history.git("checkout", "--quiet", self.bad)
        self.assertEqual(self.apply_patch(verdict), [f"    if ({CHOICE})"])
        self.history.git("checkout", "--", ".")

        self.build_at(after)
        self.assert_found(self.find(), guilty, proof="revert", patch_base=after)
        self.assert_little_was_compiled()

    def test_a_suspect_brings_the_commits_that_it_needs(self):
        history = self.history
        self.change_popular_header()
        history.replace(SPLITTER, "static size_t costOf",
                        "[[maybe_unused]] static bool isNoMore(size_t A, size_t B) {\n"
                        "  return A <= B;\n}\n\nstatic size_t costOf")
        history.commit("[AMDGPU] Add a comparison")
        history.replace(SPLITTER, CHOICE + ")", CHOICE + ") // The first wins.")
        self.good = history.commit("[AMDGPU] Explain ties")
        history.add_harmless(2)
        history.replace(SPLITTER, CHOICE, "isNoMore(Costs[Part], Costs[Cheapest])")
        guilty = history.commit("[AMDGPU] Use the comparison")
        history.add_harmless(2)
        self.end_range()
        self.build_at(self.before)
        self.assert_found(self.find(), guilty, proof="transplant")
        self.assert_little_was_compiled()

    def test_a_commit_that_fails_only_on_the_older_tree_is_not_blamed(self):
        history = self.history
        history.replace(POPULAR, "Stride = 9", "Stride = 1")
        self.good = history.commit("[IR] Take every part")
        history.replace(SPLITTER, "unsigned Part = 1;", "unsigned Part = Stride;")
        history.commit("[AMDGPU] Start at the stride")
        history.replace(SPLITTER, "F.Body.size();", "F.Body.size() + Slack;")
        history.commit("[AMDGPU] Allow for slack")
        history.replace(POPULAR, "Slack = 0", "Slack = 50")
        history.replace(SPLITTER, CHOICE, "Costs[Part] <= Costs[Cheapest]")
        guilty = history.commit("[IR] Allow more slack")
        self.end_range()
        self.build_at(self.before)
        verdict = self.find()
        self.assert_found(verdict, guilty)
        self.assertNotEqual(verdict["proof"], "transplant")

    def test_a_suspect_that_a_later_commit_rewrites_needs_no_revert(self):
        self.good = self.change_popular_header()
        guilty = break_splitting(self.history)
        self.history.replace(SPLITTER, "Costs[Part] <= Costs[Cheapest]",
                             "Costs[Cheapest] >= Costs[Part]")
        self.history.commit("[AMDGPU] Turn the comparison round")
        self.end_range()
        self.build_at(self.before)
        self.assert_found(self.find(), guilty, proof="transplant")
        self.assert_little_was_compiled()

    def test_a_dear_later_commit_is_left_out_unless_it_is_like_a_mend(self):
        history = self.history
        self.add_parts(range(40, 130))
        history.replace(SPLITTER, "F.Body.size();", "F.Body.size() + Slack * 0;")
        self.good = history.commit("[AMDGPU] Prepare for slack")
        guilty = break_splitting(history)
        for number in range(5):
            history.write(SPLITTER, f"{history.read(SPLITTER)}// {number}\n")
            history.commit("[AMDGPU] Explain how module splitting balances partitions")
        history.replace(POPULAR, "Slack = 0", "Slack = 1")
        dear = history.commit("[IR] Change a limit, NFC")
        self.end_range()
        self.build_at(self.good)
        verdict = self.find()
        self.assert_found(verdict, guilty, proof="transplant", later_unchecked=True)
        self.assertIn(dear[:12], " ".join(verdict["notes"]))
        self.assert_little_was_compiled()

        history.git("checkout", "--quiet", self.bad)
        history.replace(POPULAR, "Slack = 1", "Slack = 0")
        self.bad = history.commit("[IR] Take the limit back, NFC")
        history.git("checkout", "--quiet", self.good)
        self.build_at(self.good)
        self.assertNotEqual(self.find()["proof"], "transplant")

    def test_an_old_test_that_names_another_target_starts_no_long_build(self):
        history = self.history
        self.add_parts(range(40, 130))
        history.replace(DOUBLING_TEST, "opt ", "opt -mtriple=x86_64 ")
        self.good = history.commit("[InstCombine] Name a target")
        guilty = fold_only_if(history, "false")
        self.build_at(guilty, "-DLLVM_TARGETS_TO_BUILD=AMDGPU")
        verdict = self.bisect("--test", DOUBLING_TEST)
        self.assert_found(verdict, guilty, cause="regression")
        self.assertNotIn("with the X86 target", str(verdict["probes"]))

    def test_a_night_starts_from_the_build_of_the_night_before(self):
        history, master = self.history, FakeMaster(self)
        nightly = ["nightly", "--buildbot", master.url,
                   f"--cmake-arg=-DCMAKE_CXX_COMPILER_LAUNCHER={self.counter};ccache"]
        master.add_build("bot", self.before)
        history.replace(SPLITTER, "unsigned Part = 1;", "unsigned Part = Stride;")
        first = history.commit("[AMDGPU] Start at the stride")
        self.end_range()
        master.add_build("bot", first, self.log.read_text())
        self.assert_found(self.report(*nightly)["failures"][0]["verdict"], first)
        master.add_build("bot", history.revert(first))
        master.add_build("bot", self.change_popular_header())
        second = break_splitting(history)
        history.add_harmless(2)
        self.end_range()
        master.add_build("bot", self.bad, self.log.read_text())
        self.compiles.write_text("")
        self.assert_found(self.report(*nightly)["failures"][0]["verdict"], second,
                          proof="transplant")
        self.assertNotIn("Part0.cpp", self.compiled())

    def test_a_build_that_is_out_of_date_says_why_and_is_read_by_its_own_ninja(self):
        self.good = self.change_popular_header()
        guilty = break_splitting(self.history)
        self.end_range()
        calls = self.folder / "ninja-calls"
        ninja = self.script("own/ninja", f'echo "$@" >> {calls}; exec ninja "$@"')
        self.build_at(self.before, f"-DCMAKE_MAKE_PROGRAM={ninja}")
        self.history.git("checkout", "--quiet", self.bad)
        self.history.git("checkout", "--quiet", self.before)
        calls.write_text("")
        arguments = ["bisect", self.log, "--good", self.good, "--bad", self.bad]
        said = self.culprit(*arguments)
        self.assertRegex(said.stdout, rf"{guilty[:12]} \(#\d+\) is to blame")
        self.assertIn("out of date in your build, as after a checkout", said.stderr)
        self.assertIn("-t deps", calls.read_text())
        plan = self.culprit("bisect", "--test", SPLIT_TEST, "--bad", self.bad, "--no-build-dir",
                            "--dry-run")
        self.assertIsNone(re.search("Your build|take .* from", plan.stderr + plan.stdout))
