"""Changes that Ninja cannot see, in culprit's own build and in the user's."""
import os
import shutil

from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from userbuild import TOP, UserBuildStory

FOLDER = "llvm/lib/Target/AMDGPU"
TEST = ("--test", SPLIT_TEST, "--narrow", "never")


class Unseen(UserBuildStory):
    def use_slack(self, header):
        """The test fails wherever SLACK is 1."""
        self.history.replace(SPLITTER, "#define DEBUG", f"{header}\n#define DEBUG")
        self.history.replace(SPLITTER, "< Costs[Cheapest]", "< Costs[Cheapest] + SLACK")
        return self.history.commit("[AMDGPU] Allow some slack")

    def link(self, name, target):
        (self.history.root / name).unlink(missing_ok=True)
        (self.history.root / name).symlink_to(target)

    def find(self, guilty):
        self.assert_found(self.bisect(*TEST, "--proof", "boundary"), guilty)

    def test_a_link_that_is_pointed_at_an_older_header(self):
        self.history.write(f"{FOLDER}/None.h", "#define SLACK 0\n")
        self.history.write(f"{FOLDER}/Some.h", "#define SLACK 1\n")
        self.link(f"{FOLDER}/Slack.h", "None.h")
        self.use_slack('#include "Slack.h"')
        self.good = self.history.add_harmless(1)[-1]
        self.link(f"{FOLDER}/Slack.h", "Some.h")
        self.find(self.history.commit("Use the other header"))

    def test_a_link_to_a_folder(self):
        self.history.write(f"{FOLDER}/none/Slack.h", "#define SLACK 0\n")
        self.history.write(f"{FOLDER}/some/Slack.h", "#define SLACK 1\n")
        self.link(f"{FOLDER}/chosen", "none")
        self.good = self.use_slack('#include "chosen/Slack.h"')
        self.link(f"{FOLDER}/chosen", "some")
        self.find(self.history.commit("Use the other folder"))

    def test_a_header_that_hides_another(self):
        self.history.write("llvm/include/Slack.h", "#define SLACK 0\n")
        self.good = self.use_slack('#include "Slack.h"')
        self.make()
        self.history.write(f"{FOLDER}/Slack.h", "#define SLACK 1\n")
        guilty = self.history.commit("Add a header")
        self.make()
        self.assert_found(self.warm(), guilty)
        self.find(guilty)

    def test_a_header_that_is_only_asked_for(self):
        self.good = self.use_slack('#if __has_include("Eager.h")\n#define SLACK 1\n#else\n'
                                   "#define SLACK 0\n#endif")
        self.make()
        self.history.write(f"{FOLDER}/Eager.h", "")
        guilty = self.history.commit("Add a header")
        self.assert_found(self.warm(), guilty)
        shutil.rmtree(self.build)
        self.environment["CCACHE_RECACHE"] = "1"  # or ccache gives the user the old object too
        self.make()
        del self.environment["CCACHE_RECACHE"]
        self.assert_found(self.warm("--work-dir", self.folder / "other"), guilty)

    def test_a_file_of_flags(self):
        self.history.write("llvm/flags.txt", "-DSLACK=0\n")
        self.history.replace(TOP, "foreach(library",
                             "add_compile_options(@${CMAKE_SOURCE_DIR}/flags.txt)\nforeach(library")
        self.good = self.use_slack("")
        self.history.write("llvm/flags.txt", "-DSLACK=1\n")
        self.find(self.history.commit("Change a flag"))

    def upgrade(self, replaced, text):
        """As a package manager does it: the new file has an old time."""
        self.good = self.use_slack("#ifndef SLACK\n#define SLACK 0\n#endif")
        self.history.replace(SPLITTER, "F.Body.size();", "F.Body.size() * 1;")
        self.history.commit("[AMDGPU] Scale the costs in module splitting")
        bad = self.history.add_harmless(1)[-1]
        # So the revert could take the old compiler's object.
        self.history.git("checkout", "--quiet", self.good)
        self.make(f"-DCMAKE_CXX_COMPILER={self.folder}/c++")
        replaced.write_text(text)
        os.utime(replaced, (1e9, 1e9))
        verdict = self.warm("--bad", bad, "--narrow", "never")
        self.assertEqual((verdict["status"], verdict["earlier"]), ("already-failing", self.good))

    def test_a_compiler_that_was_upgraded_after_the_users_build(self):
        real = shutil.which("c++")
        self.upgrade(self.script("c++", f'exec {real} "$@"'),
                     f'#!/bin/sh\nexec {real} -DSLACK=1 "$@"\n')

    def test_a_system_header_that_was_upgraded_after_it(self):
        header = self.script("system/features.inc", "")
        header.write_text("\n")
        self.script("c++", f'exec {shutil.which("c++")} -include {header} "$@"')
        self.upgrade(header, "#define SLACK 1\n")


class Defaults(UserBuildStory):
    def add_option(self, declaration):
        self.history.replace(TOP, "foreach(library", f"{declaration}\n"
                             "add_compile_definitions(LAST=$<BOOL:${LAST}>)\nforeach(library")
        self.history.replace(SPLITTER, "< Costs[Cheapest]", "< Costs[Cheapest] + LAST")
        self.history.commit("[AMDGPU] Add an option to module splitting")
        self.history.add_harmless(2)

    def test_an_option_that_is_added_and_later_turned_on(self):
        self.add_option('option(LAST "" OFF)')
        self.history.replace(TOP, 'LAST "" OFF', 'LAST "" ON')
        guilty = self.history.commit("Turn it on")
        self.make()
        self.assert_found(self.warm(), guilty)

    def test_a_cache_that_still_has_the_old_default(self):
        self.add_option('set(USUAL 0)\nset(LAST ${USUAL} CACHE STRING "")')
        self.good = self.history.head()
        self.make()
        self.history.replace(TOP, "USUAL 0", "USUAL 1")
        guilty = self.history.commit("Change what is usual")
        self.make()
        self.assert_found(self.warm(), guilty)

    def test_a_choice_that_only_looks_like_a_default_without_the_users_others(self):
        self.add_option('option(TUNED "" OFF)\noption(LAST "" ${TUNED})')
        guilty = break_splitting(self.history)
        self.make("-DTUNED=ON", "-DLAST=OFF")
        self.assert_found(self.warm("--narrow", "never"), guilty)
