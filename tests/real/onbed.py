"""What the stories on real LLVM share. Those of one class use one clone, work directory and bot."""
import os
import tempfile
from pathlib import Path

import harness
from bed.history import BedHistory, Bot
from bed.making import Bed


class BedStory(harness.Story):
    stage = "llvm"
    bed_stage = "clang"
    tests = ()
    bot_settings = ()

    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="culprit-real-")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name).resolve()
        cls.addClassCleanup(harness.end_leftovers, cls.folder)
        cls.history = BedHistory(cls.folder / "src", Bed(cls.bed_stage), cls.tests, stage=cls.stage)
        cls.bot = Bot(cls.history, cls.folder / "build-bot", cls.bot_settings)
        cls.good = cls.history.first
        cls.environment = {**os.environ, "XDG_CACHE_HOME": str(cls.folder / "cache"),
                           "XDG_DATA_HOME": str(cls.folder / "data")}

    def setUp(self):
        self.history.start_again()

    def verdict_on(self, log):
        self.assertRegex(log, "FAIL: |FAILED: ")
        (self.folder / "failure.log").write_text(log)
        return self.bisect(self.folder / "failure.log",
                           f"--cmake-arg=-C{self.history.bed.settings}")
