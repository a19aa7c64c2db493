"""--uncommitted reads the working tree as git does."""
import os
import subprocess

from example.stories import SPLIT_TEST, SPLITTER
from harness import CORE, Story, snapshot

NOTE = "// Unrelated work."
HEADER = "llvm/include/llvm/Limits.h"


class WorkingTree(Story):
    def edit(self, path, old, new):
        file = self.history.root / path
        self.assertIn(old.encode(), file.read_bytes())
        file.write_bytes(file.read_bytes().replace(old.encode(), new.encode(), 1))

    def check_out_again(self):
        self.history.git("rm", "-rq", "--cached", ".")
        self.history.git("reset", "-q", "--hard")

    def assert_unchanged(self):
        before = snapshot(self.history.root)
        self.assert_refused(["bisect", "--uncommitted", "--test", SPLIT_TEST], "no uncommitted")
        self.assertEqual(snapshot(self.history.root), before)

    def assert_finds_the_edit(self, hunks):
        self.edit(SPLITTER, "using namespace llvm;", f"using namespace llvm; {NOTE}")
        self.edit(SPLITTER, "Costs[Part] < Costs", "Costs[Part] <= Costs")
        before = snapshot(self.history.root)
        verdict = self.report("bisect", "--uncommitted", "--test", SPLIT_TEST)["failures"][0][
            "verdict"]
        self.assertEqual(snapshot(self.history.root), before)
        self.assertEqual(([hunk["path"] for hunk in verdict["hunks"]], verdict["hunks_searched"]),
                         ([SPLITTER], hunks))
        self.apply_patch(verdict)
        text = (self.history.root / SPLITTER).read_bytes().decode()
        self.assertIn(NOTE, text)
        self.assertIn("Costs[Part] < Costs", text)
        return text

    def test_the_patch_keeps_other_edits_and_line_ends(self):
        self.history.git("config", "core.autocrlf", "true")
        self.check_out_again()
        text = self.assert_finds_the_edit(hunks=2)
        self.assertEqual(text.count("\n"), text.count("\r\n"))

    def test_what_git_converts_is_no_change(self):
        self.history.write(".gitattributes", "*.a eol=crlf\n*.b ident\n*.c filter=upper\n")
        for name in ("a", "b", "c"):
            self.history.write(f"notes/one.{name}", "$Id$\n" if name == "b" else "text\n")
        (self.history.root / "notes/link").symlink_to("one.a")
        self.history.git("config", "core.safecrlf", "false")
        self.history.commit("Add some notes")
        for setting in (("filter.upper.smudge", "tr a-z A-Z"), ("filter.upper.clean", "tr A-Z a-z"),
                        ("core.symlinks", "false"), ("core.fileMode", "false")):
            self.history.git("config", *setting)
        for file in (self.history.root / "notes").iterdir():
            file.unlink()
        self.history.git("checkout", "-q", "notes")
        self.history.git("config", "core.splitIndex", "true")
        for file in (self.history.root / "notes").iterdir():
            os.utime(file, (1_700_000_000,) * 2)
            file.chmod(0o755)
        self.assert_unchanged()

    def test_a_sparse_checkout_has_removed_nothing(self):
        self.history.git("sparse-checkout", "set", "--sparse-index", "llvm/lib")
        self.assert_unchanged()

    def test_a_stray_cache_hides_no_new_file(self):
        self.history.write("llvm/CMakeCache.txt", "")
        self.history.write(HEADER, "constexpr int Most = 4;\n")
        self.edit(CORE, "using namespace", '#include "llvm/Limits.h"\nusing namespace')
        self.assert_finds_the_edit(hunks=4)

    def test_nor_does_one_in_a_new_folder_and_an_overlooked_edit_counts(self):
        self.history.write("llvm/CMakeCache.txt", "")
        self.history.write("llvm/CMakeFiles/cmake.check_cache", "")
        self.history.write(HEADER, "constexpr int Most = 4;\n")
        self.history.write("llvm/include/llvm/New/CMakeCache.txt", "")
        self.history.write("llvm/include/llvm/New/More.h", '#include "llvm/Limits.h"\n')
        self.edit(CORE, "using namespace", '#include "llvm/New/More.h"\nusing namespace')
        self.history.git("update-index", "--skip-worktree", CORE)
        self.history.git("update-index", "--assume-unchanged", SPLITTER)
        self.assert_finds_the_edit(hunks=5)

    def test_builds_are_no_change_even_among_the_sources(self):
        self.history.write("tool/CMakeLists.txt", (
            "cmake_minimum_required(VERSION 3.20)\nproject(tool NONE)\n"
            "configure_file(version.h.in version.h)\nadd_subdirectory(part)\n"))
        self.history.write("tool/version.h.in", "")
        self.history.write("tool/part/CMakeLists.txt", (
            "add_custom_command(OUTPUT table.inc COMMAND touch table.inc)\n"
            "add_custom_target(table ALL DEPENDS table.inc)\n"))
        self.history.commit("Add a tool")
        for generator in ("Ninja", "Unix Makefiles"):
            self.history.git("clean", "-fdxq")
            for folder in ("elsewhere", "tool"):
                for command in (["-G", generator, "-S", "tool", "-B", folder], ["--build", folder]):
                    subprocess.run(["cmake", *command], cwd=self.history.root, check=True,
                                   capture_output=True)
            self.assert_unchanged()
