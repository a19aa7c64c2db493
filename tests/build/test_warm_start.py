"""--build-dir: what is taken from the user's build, and what must not be."""
import json
import os
import shutil
import subprocess
import time
import unittest

from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import CORE, snapshot
from userbuild import TOP, UserBuildStory

GENERATOR = """\
add_executable(tblgen tblgen.cpp)
add_custom_command(OUTPUT include/Slack.inc DEPENDS tblgen DEPFILE Slack.d
  COMMAND tblgen ${CMAKE_SOURCE_DIR}/Slack.td ${CMAKE_BINARY_DIR}/include/Slack.inc > Slack.d)
add_custom_target(slack DEPENDS include/Slack.inc)
add_dependencies(LLVMAMDGPUCodeGen slack)
target_include_directories(LLVMAMDGPUCodeGen PRIVATE ${CMAKE_BINARY_DIR}/include)
"""
TBLGEN = """\
#include <cstdio>
int main(int, char **Paths) {
  std::fputc(std::fgetc(std::fopen(Paths[1], "r")), std::fopen(Paths[2], "w"));
  std::printf("%s: %s\\n", Paths[2], Paths[1]);
}
"""


class WarmStart(UserBuildStory):
    def test_a_build_that_is_behind_and_has_edits_gives_only_what_is_the_same(self):
        self.history.root = self.history.root.rename(self.folder / "my checkout")
        self.build = self.history.root / "my build"
        self.history.write(".git/info/exclude", "/my build\n")
        self.history.replace(CORE, "Buffer[1000]", "Buffer[3]")
        self.make()
        self.history.git("checkout", "--quiet", CORE)
        guilty = break_splitting(self.history)
        self.history.replace(CORE, "Buffer[1000]", "Buffer[3]")
        verdict = self.warm()
        self.assert_found(verdict, guilty)
        self.assertIn("--build-dir", verdict["repeat"])
        self.assertEqual(set(self.compiled()), {"AMDGPUSplitModule.cpp", "Module.cpp"})

    def test_an_object_is_not_taken_when_a_file_came_back_with_its_old_time(self):
        guilty = break_splitting(self.history)
        shutil.copy2(self.history.root / SPLITTER, self.folder / "saved")
        self.history.replace(SPLITTER, "<= Costs", "< Costs")
        self.make()
        time.sleep(1.1)
        (self.folder / "saved").replace(self.history.root / SPLITTER)
        self.assert_found(self.warm(), guilty)

    def test_an_object_is_not_taken_when_its_flags_have_changed_since(self):
        self.history.replace(SPLITTER, "< Costs[Cheapest]", "< Costs[Cheapest] + 0 * SLACK")
        self.good = self.history.commit("Prepare")
        self.history.replace(SPLITTER, "0 * SLACK", "SLACK")
        guilty = self.history.commit("Allow some slack")
        self.make("-DCMAKE_CXX_FLAGS=-DSLACK=0")
        subprocess.run(["cmake", self.build, "-DCMAKE_CXX_FLAGS=-DSLACK=1"], check=True,
                       stdout=subprocess.DEVNULL)
        self.assert_found(self.warm(), guilty)

    def test_generated_files_are_taken_or_else_compared(self):
        self.history.write(TOP, self.history.read(TOP) + GENERATOR)
        self.history.write("llvm/tblgen.cpp", TBLGEN)
        self.history.write("llvm/Slack.td", "0\n")
        self.history.replace(SPLITTER, "< Costs[Cheapest]",
                             '< Costs[Cheapest] +\n#include "Slack.inc"\n')
        self.good = self.history.commit("Generate the slack")
        self.history.write("llvm/Slack.td", "1\n")
        guilty = self.history.commit("Allow some slack")
        self.make()
        self.history.write("llvm/Slack.td", "1 // which generates the same\n")
        self.history.commit("Comment on the slack")
        self.history.git("checkout", "--quiet", "HEAD~", "--", "llvm/Slack.td")
        subprocess.run(["ninja", "-C", self.build, "llvm-split"], check=True,
                       stdout=subprocess.DEVNULL)
        self.compiles.write_text("")
        self.assert_found(self.warm("--narrow", "never"), guilty)
        self.assertEqual(self.compiled(), ["AMDGPUSplitModule.cpp"])

    def turn_on_a_fault(self):
        self.history.replace(TOP, "foreach(library", 'option(LAST "" OFF)\n'
                             "add_compile_definitions(LAST=$<BOOL:${LAST}>)\nforeach(library")
        self.history.replace(SPLITTER, "< Costs[Cheapest]", "< Costs[Cheapest] + LAST")
        self.good = self.history.commit("Add an option")
        self.history.replace(TOP, 'LAST "" OFF', 'LAST "" ON')
        return self.history.commit("Turn it on")

    def earlier_commit(self):
        """The guilty one before a range of one note, and whether the search was made twice."""
        self.good = self.history.head()
        self.history.write("README.md", "A note.\n")
        self.history.commit("Add a note")
        self.make()
        done = self.culprit("bisect", "--test", SPLIT_TEST, "--good", self.good, "--build-dir",
                            self.build, "--format=json")
        return (json.loads(done.stdout)["failures"][0]["verdict"]["earlier"],
                "the search starts again" in done.stderr)

    def test_the_users_cache_does_not_hide_a_changed_default(self):
        guilty = self.turn_on_a_fault()
        self.make()
        self.assert_found(self.warm(), guilty)

    def test_nor_one_that_changed_before_the_range(self):
        guilty = self.turn_on_a_fault()
        self.assertEqual(self.earlier_commit(), (guilty, True))

    def test_an_earlier_commit_is_searched_once_where_no_default_can_have_changed(self):
        guilty = break_splitting(self.history)
        self.assertEqual(self.earlier_commit(), (guilty, False))

    def test_a_build_is_found_and_one_that_will_not_do_is_refused(self):
        break_splitting(self.history)
        self.make()
        bisect = ["bisect", "--test", SPLIT_TEST, "--good", self.good]
        self.assertIn("Your build in build is used",
                      self.culprit(*bisect, "--dry-run").stderr)
        (self.build / "test").rename(self.build / "other")
        self.assertNotIn("Your build", self.culprit(*bisect, "--dry-run").stderr)
        (self.build / "other").rename(self.build / "test")
        self.assert_refused([*bisect, "--build-dir", self.folder], "no CMakeCache.txt")
        shutil.copytree(self.build, self.folder / "copy")
        self.assert_refused([*bisect, "--build-dir", self.folder / "copy"], "moved or copied")
        self.history.git("clone", "--quiet", ".", str(self.folder / "clone"))
        self.assert_refused([*bisect, "--build-dir", self.build], "not in this checkout",
                            cwd=self.folder / "clone")
        more = self.script("more.cmake", "add_library(more SHARED tools/llvm-size/llvm-size.cpp)")
        self.make(f"-DCMAKE_LIBRARY_OUTPUT_DIRECTORY={self.folder}/lib",
                  f"-DCMAKE_PROJECT_INCLUDE={more}")
        self.assert_refused([*bisect, "--build-dir", self.build], "would overwrite")


class UsersCcache(UserBuildStory):
    def bisect_what_the_user_has_compiled(self):
        """Returns how often the compiler really ran."""
        self.history.write(TOP, self.history.read(TOP) + "target_precompile_headers("
                           "LLVMAMDGPUCodeGen PRIVATE include/llvm/IR/Module.h)\n")
        self.good = self.history.commit("Precompile a header")
        self.environment.update(CCACHE_DIR=str(self.folder / "ccache"), CCACHE_SLOPPINESS=(
            "pch_defines,time_macros,include_file_mtime,include_file_ctime"))
        settings = ("-DCMAKE_CXX_FLAGS=-fpch-preprocess", "-DLLVM_TARGETS_TO_BUILD=AMDGPU")
        self.make(*settings)
        guilty = break_splitting(self.history)
        self.make(*settings)
        misses = self.misses()
        self.assert_found(self.warm(), guilty)
        self.assertIn("AMDGPUSplitModule.cpp", self.compiled())
        return self.misses() - misses

    def misses(self):
        lines = subprocess.check_output(["ccache", "--print-stats"], env=self.environment,
                                        text=True).splitlines()
        return int(dict(line.split("\t") for line in lines)["cache_miss"])

    @unittest.skipIf(os.system("unshare -Urm true"), "this system has no user namespaces")
    def test_it_is_hit_even_with_precompiled_headers(self):
        self.assertEqual(self.bisect_what_the_user_has_compiled(), 0)
        [header] = self.work.glob("*/*/build-*/lib/Target/*/CMakeFiles/*/cmake_pch.hxx")
        self.assertIn(str(self.history.root), header.read_text())
        self.forbid_namespaces()
        self.history.add_constant(SPLITTER)
        self.history.commit("[AMDGPU] Add a limit")
        self.warm()
        self.assertNotIn(str(self.history.root), header.read_text())

    def forbid_namespaces(self):
        refuser = self.script("bin/unshare", "exit 1")
        self.environment["PATH"] = f"{refuser.parent}:{self.environment['PATH']}"

    def test_objects_are_still_taken_where_namespaces_are_forbidden(self):
        self.forbid_namespaces()
        self.assertEqual(self.bisect_what_the_user_has_compiled(), 2)


class Traces(UserBuildStory):
    def test_decoys_in_code_that_never_runs_cost_no_build(self):
        self.history.write(SPLITTER, self.history.read(SPLITTER) +
                           "\nint splitKernelLimit() { return 0; }\n")
        self.good = self.history.commit("Prepare")
        self.history.replace(CORE, 'Line.rfind("define", 0) == 0', 'Line == "define"')
        guilty = self.history.commit("[IR] Compare whole lines (NFC)")
        for limit in range(3):
            self.history.replace(SPLITTER, f"return {limit}; }}", f"return {limit + 1}; }}")
            self.history.commit("[AMDGPU] Split large kernels differently")
        self.history.add_harmless(4)
        self.make()
        self.assert_found(self.warm(), guilty, builds=2)

        before = snapshot(self.history.root)
        said = self.culprit("map", SPLIT_TEST, "--build-dir", self.build, "--format=json").stdout
        self.assertEqual(snapshot(self.history.root), before)
        [splitter] = [file for file in json.loads(said)["tests"][0]["implementation"]
                      if file["path"] == SPLITTER]
        # With no function read from its input, the splitter never calls its helpers.
        self.assertEqual(splitter["functions"], ["llvm::splitAMDGPUModule"])
