"""A sparse checkout, few tools and few back ends save time, and must never decide a verdict."""
import json
import shlex

from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import Story


class Shortcuts(Story):
    def bisect_regression(self):
        """What culprit says on its way to a fault that is planted now."""
        self.good = self.history.commit("Prepare")
        guilty = break_splitting(self.history)
        self.history.add_harmless(1)
        done = self.culprit("bisect", "--test", SPLIT_TEST, "--good", self.good, "--format=json")
        self.assert_found(json.loads(done.stdout)["failures"][0]["verdict"], guilty)
        return done.stderr

    def add_many_tests(self):
        for number in range(1001):
            self.history.write(f"llvm/test/Many/{number}.ll", "; RUN: true\n")

    def test_other_tests_of_a_large_suite_are_not_checked_out(self):
        self.add_many_tests()
        self.assertNotIn("may lack", self.bisect_regression())
        [tests] = self.work.glob("workspaces-v1/*/src/llvm/test")
        self.assertFalse((tests / "Many").exists())
        self.assertTrue((tests / "lit.cfg").exists())

    def test_a_script_that_the_sparse_checkout_lacks_and_the_tool_that_it_runs(self):
        self.add_many_tests()
        self.history.write("llvm/test/Scripts/prepare.sh",
                           '"$(dirname "$(command -v llvm-split)")/opt" /dev/null\n')
        self.history.write("llvm/test/lit.cfg", self.history.read("llvm/test/lit.cfg") + (
            'config.substitutions.append(("PREPARE", '
            'os.path.dirname(__file__) + "/scripts".title() + "/prepare.sh"))\n'))
        self.history.replace(SPLIT_TEST, "; RUN:", "; RUN: sh PREPARE\n; RUN:")
        said = self.bisect_regression()
        self.assertIn("may lack a file", said)
        self.assertIn("also needs bin/opt", said)

    def bisect_bots_failure(self):
        settings = ["-DLLVM_TARGETS_TO_BUILD=AMDGPU;ARM;X86", "-DCMAKE_BUILD_TYPE=Debug"]
        log = self.failure_log(*settings)
        log.write_text(f"+ cmake -G Ninja {shlex.join(settings)} ../llvm\n{log.read_text()}")
        return self.bisect(log)

    def test_a_lean_build_leaves_out_what_the_test_does_not_name(self):
        guilty = break_splitting(self.history)
        verdict = self.bisect_bots_failure()
        self.assert_found(verdict, guilty)
        self.assertIn("every back end but AMDGPU; debug information", " ".join(verdict["notes"]))
        self.assertEqual(list(self.work.glob("*/*/build-*/lib/*X86*")), [])

    def test_a_failure_that_a_lean_build_hides_is_bisected_in_the_bots(self):
        self.history.replace("llvm/CMakeLists.txt", "foreach(library", (
            'add_compile_definitions("HAS_ARM=$<IN_LIST:ARM,${LLVM_TARGETS_TO_BUILD}>")\n'
            "foreach(library"))
        self.good = self.history.commit("Tell the code of its back ends")
        self.history.replace(SPLITTER, "< Costs[Cheapest]", "< Costs[Cheapest] + HAS_ARM")
        guilty = self.history.commit("Leave room for Arm")
        verdict = self.bisect_bots_failure()
        self.assert_found(verdict, guilty)
        self.assertNotIn("a lean", " ".join(verdict["notes"]))

    def test_a_file_that_cmake_reads_without_naming_it_for_a_build_failure(self):
        self.add_many_tests()
        self.history.replace("llvm/test/CMakeLists.txt", "configure_file(", (
            'string(CONCAT name Ma ny/7.ll)\nfile(READ ${name} text)\nconfigure_file('))
        self.good = self.history.commit("Read a test")
        guilty = self.break_build()
        self.assert_found(self.bisect(self.failure_log()), guilty)

    def test_a_back_end_that_only_the_folder_requires(self):
        self.history.write("llvm/test/tools/llvm-split/AMDGPU/lit.local.cfg",
                           'config.unsupported = "ARM" not in config.root.targets\n')
        self.assertIn("may lack a back end", self.bisect_regression())

    def test_a_work_dir_in_which_lit_cannot_run_the_test(self):
        break_splitting(self.history)
        self.assert_refused(["bisect", "--test", SPLIT_TEST, "--work-dir", self.folder / "a b"],
                            "has a space", "--work-dir")
