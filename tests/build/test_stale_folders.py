"""A build folder is a cache: a trial sees only what its own source builds, configured afresh."""
from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import ATTRIBUTOR_TEST, CORE, Story, started_for

TEST = ("--test", SPLIT_TEST, "--proof", "boundary")
TOP = "llvm/CMakeLists.txt"


class StaleFolders(Story):
    def let_cmake_decide(self, lines):
        """The test fails once `lines` make the macro LAST 1."""
        self.history.replace(TOP, "foreach(library", f"{lines}\nforeach(library")
        self.history.replace(SPLITTER, "< Costs[Cheapest]", "< Costs[Cheapest] + LAST")

    def call_opt_from_a_script(self):
        self.history.write("llvm/test/CodeGen/AMDGPU/Inputs/run.sh", 'exec opt "$@"\n')
        self.history.replace(ATTRIBUTOR_TEST, "RUN: opt", "RUN: llvm-size; sh %S/Inputs/run.sh")
        self.history.replace(ATTRIBUTOR_TEST, "llvm-size;", "llvm-split %s -o %t || true;")
        self.history.write("llvm/test/Other/direct.ll", "; RUN: opt %s\n")
        self.good = self.history.commit("Call opt from a script")

    def test_a_tool_that_only_a_script_runs_is_never_an_earlier_runs(self):
        self.call_opt_from_a_script()
        self.history.add_constant(SPLITTER)
        self.history.commit("[AMDGPU] Add a limit")
        guilty = self.break_attributor()
        self.history.add_constant(CORE)
        self.history.commit("[IR] Add a limit")
        self.bisect("--test", "llvm/test/Other/direct.ll", status=1)
        self.assertTrue(list(self.work.glob("*/*/build-*/bin/opt")))
        self.assert_found(self.bisect("--test", ATTRIBUTOR_TEST, "--proof", "boundary"), guilty)

    def test_nor_is_it_in_the_folder_given_to_probe(self):
        self.call_opt_from_a_script()
        self.break_attributor()
        self.failure_log()
        self.history.git("checkout", "--quiet", self.good)
        build = self.folder / "build-bot"
        other = (build / "bin/llvm-size").read_bytes()
        self.culprit("probe", "--test", ATTRIBUTOR_TEST, "--build-dir", build, status=0)
        self.assertEqual((build / "bin/llvm-size").read_bytes(), other)

        clone = self.folder / "clone"
        self.history.git("clone", "--quiet", ".", str(clone))
        self.assert_refused(["probe", "--test", ATTRIBUTOR_TEST, "--build-dir", build],
                            "not in this checkout", status=128, cwd=clone)

    def test_a_changed_default_of_a_cached_option(self):
        """It changes beside the option, in another file, and in a file that CMake only reads."""
        self.let_cmake_decide("""
            file(STRINGS last.txt FROM_FILE)
            option(BY_FILE "" ${FROM_FILE})
            option(BY_VARIABLE "" ${LAST_BY_DEFAULT})
            option(IN_PLACE "" OFF)
            add_compile_definitions(
              LAST=$<OR:$<BOOL:${BY_FILE}>,$<BOOL:${BY_VARIABLE}>,$<BOOL:${IN_PLACE}>>)""")
        self.history.write("llvm/last.txt", "OFF\n")
        helpers = "llvm/cmake/AddLLVM.cmake"
        self.history.write(helpers, self.history.read(helpers) + "set(LAST_BY_DEFAULT OFF)\n")
        self.good = self.history.commit("Add options")
        for path, old in ((helpers, "DEFAULT OFF"), ("llvm/last.txt", "OFF"),
                          (TOP, 'PLACE "" OFF')):
            self.history.git("reset", "--quiet", "--hard", self.good)
            self.history.replace(path, old, old.replace("OFF", "ON"))
            guilty = self.history.commit("Turn an option on")
            self.assert_found(self.bisect(*TEST, "--fresh"), guilty)

    def test_a_generated_file_whose_input_ninja_was_not_told_of(self):
        self.history.write("llvm/last.def", "#define LAST 0\n")
        self.let_cmake_decide("""
            add_custom_command(OUTPUT last.inc COMMAND cp ${CMAKE_SOURCE_DIR}/last.def last.inc)
            add_custom_target(last DEPENDS last.inc)""")
        self.history.replace(TOP, "foreach(tool",
                             "add_dependencies(LLVMAMDGPUCodeGen last)\ntarget_include_directories("
                             "LLVMAMDGPUCodeGen PRIVATE ${CMAKE_BINARY_DIR})\nforeach(tool")
        self.history.replace(SPLITTER, "#define DEBUG", '#include "last.inc"\n#define DEBUG')
        self.good = self.history.commit("Generate a header")
        self.history.write("llvm/last.def", "#define LAST 1\n")
        guilty = self.history.commit("Change its input")
        self.assert_found(self.bisect(*TEST), guilty)

    def test_a_file_that_only_a_later_commit_configures(self):
        self.history.replace(SPLIT_TEST, "; RUN:",
                             "; RUN: sh -c '! command -v new-tool'\n; RUN:")
        self.good = self.history.commit("Expect no new tool")
        self.history.replace(TOP, "foreach(tool",
                             "configure_file(/bin/true bin/new-tool COPYONLY)\nforeach(tool")
        guilty = self.history.commit("Add a tool")
        self.assert_found(self.bisect(*TEST), guilty)

    def test_no_file_of_setups_and_no_process_survives_a_trial(self):
        self.history.replace(SPLIT_TEST, "; RUN:", (
            f"; RUN: env FOR={self.folder}/daemon setsid -f sh -c 'cd /; exec sleep 600 >&- 2>&-'\n"
            "; RUN:"))
        self.good = self.history.commit("Start a daemon")
        guilty = break_splitting(self.history)
        self.assert_found(self.bisect(*TEST, "--setup", (
            'for file in made "$CULPRIT_BUILD_DIR/made"; do '
            'test ! -e "$file" && touch "$file" || exit; done')), guilty)
        self.assertEqual(started_for(self.folder), [])

    def test_a_build_folder_as_the_first_release_left_it(self):
        guilty = break_splitting(self.history)
        self.bisect(*TEST)
        [stamp] = self.work.glob("*/*/build-*/CMakeFiles/culprit-v1.stamp")
        stamp.write_text("".join(stamp.read_text().splitlines(keepends=True)[:2]))
        for newer in [*stamp.parent.glob("culprit-*-v1"), *self.work.glob("*/*/*/*/tools.json")]:
            newer.unlink()
        verdict = self.bisect(*TEST)
        self.assert_found(verdict, guilty)
        self.assertEqual({probe.get("remembered") for probe in verdict["probes"]}, {True})
