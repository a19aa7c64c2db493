"""The bed hands over a ready file only where nothing that the file is made from differs."""
import json
import os
import shlex
import subprocess

from real import onbed

OBJECT = "lib/Demangle/CMakeFiles/LLVMDemangle.dir/DLangDemangle.cpp.o"
THREADED = "lib/Support/CMakeFiles/LLVMSupport.dir/Threading.cpp.o"
TABLE = "include/llvm/IR/Attributes.inc"


class Launcher(onbed.BedStory):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.bot.log([OBJECT, THREADED])
        edges = json.loads(subprocess.check_output(["ninja", "-t", "compdb"], cwd=cls.bot.build))
        cls.commands = {edge["output"]: edge["command"] for edge in edges}

    def fate(self, output, *flags):
        """Runs the compiler's command even where Ninja would not."""
        log = self.folder / "bed.log"
        log.write_text("")
        subprocess.run([*shlex.split(self.commands[output]), *flags], cwd=self.bot.build,
                       env={**os.environ, "BED_LOG": str(log)}, check=True)
        return log.read_text().split()[0]

    def edit_generated(self, name, old, new):
        path = self.bot.build / name
        text = path.read_text()
        self.assertIn(old, text)
        self.addCleanup(path.write_text, text)
        path.write_text(text.replace(old, new))

    def test_a_changed_header_is_compiled_and_served_again_once_restored(self):
        self.assertEqual(self.fate(OBJECT), "served")
        self.history.replace("llvm/include/llvm/Demangle/Utility.h", "Provide", "provide")
        self.assertEqual(self.fate(OBJECT), "compiled")
        self.history.start_again()
        self.assertEqual(self.fate(OBJECT), "served")

    def test_another_flag_is_compiled(self):
        self.assertEqual(self.fate(OBJECT, "-DSOMETHING"), "compiled")

    def test_only_a_macro_that_the_file_mentions_counts(self):
        header = "include/llvm/Config/llvm-config.h"
        self.edit_generated(header, "LLVM_HAS_ARC_TARGET 0", "LLVM_HAS_ARC_TARGET 1")
        self.assertEqual(self.fate(THREADED), "served")
        self.edit_generated(header, "LLVM_ENABLE_THREADS 1", "LLVM_ENABLE_THREADS 0")
        self.assertEqual(self.fate(THREADED), "compiled")

    def test_tablegen_runs_when_its_input_has_changed(self):
        self.assertEqual(self.bot.log([TABLE]), "")
        before = (self.bot.build / TABLE).read_text()
        self.history.replace("llvm/include/llvm/IR/Attributes.td", '<"cold"', '<"chilly"')
        self.bot.log([TABLE])
        self.assertIn("chilly", (self.bot.build / TABLE).read_text())
        self.history.start_again()
        self.bot.log([TABLE])
        self.assertEqual((self.bot.build / TABLE).read_text(), before)
