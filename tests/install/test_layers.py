"""The folders of src/ depend on each other in one direction only."""
import re
import unittest

from harness import PROJECT

# "support" is the folder of the installed Error.h and ByteSource.h.
ORDER = ["support", "text", "sys", "git", "model", "report", "rules", "log", "ci", "locate",
         "build", "run", "passes", "triage", "search", "experiment", "explain", "bisect", "check",
         "history", "nightly", "housekeeping", "cli", "packaging"]


class Layers(unittest.TestCase):
    def test_no_file_includes_a_later_folder(self):
        for root in (PROJECT / "src", PROJECT / "include/culprit"):
            for file in [*root.glob("*/**/*.cpp"), *root.glob("*/**/*.h")]:
                own = ORDER.index(file.relative_to(root).parts[0])
                used = re.findall(r'#include "(?:culprit/)?(\w+)/', file.read_text())
                self.assertEqual([name for name in used if ORDER.index(name) > own], [], file)
