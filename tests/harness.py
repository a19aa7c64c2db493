"""What the story tests share: a scratch example repository, and the program under test."""
import json
import os
import signal
import subprocess
import tempfile
import time
import unittest
import zlib
from contextlib import suppress
from pathlib import Path

from example.history import History

CULPRIT = os.environ["CULPRIT"]
PROJECT = Path(__file__).resolve().parent.parent
CASES = PROJECT / "tests/log/cases"
COMMANDS = ("triage", "map", "bisect", "check", "probe", "nightly", "history", "mark", "doctor",
            "clean")
ATTRIBUTOR = "llvm/lib/Target/AMDGPU/AMDGPUAttributor.cpp"
ATTRIBUTOR_TEST = "llvm/test/CodeGen/AMDGPU/no-workitem-id.ll"
CORE = "llvm/lib/IR/Module.cpp"


def started_for(folder):
    """The processes that inherited a variable naming this scratch folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.fsencode(f"={folder}/") in (process / "environ").read_bytes():
                found.append(int(process.name))
    return found


def end_leftovers(folder):
    """The children of a killed worker or culprit live on, and write while the folder is removed."""
    while leftovers := started_for(folder):
        for process in leftovers:
            with suppress(ProcessLookupError):
                os.kill(process, signal.SIGKILL)
        time.sleep(0.2)


def snapshot(*folders):
    """The name, time and bytes of everything in the folders. git refreshes the time of an object
    that it borrows, so that nobody prunes it."""
    return {(path, ".git/objects" in str(path) or path.lstat().st_mtime_ns,
             path.is_file() and zlib.crc32(path.read_bytes()))
            for folder in folders for path in (folder, *folder.rglob("*"))}


class Story(unittest.TestCase):
    maxDiff = None
    # The bot's build stands beside the checkout only to share its ccache, and is not the user's.
    finds_builds = False

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="culprit-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name).resolve()
        self.addCleanup(end_leftovers, self.folder)
        self.history = History(self.folder / "src")
        self.good = self.history.head()
        self.work = self.folder / "cache" / "culprit"
        self.environment = {
            name: value for name, value in os.environ.items()
            if "proxy" not in name.lower() and not name.startswith(("GIT", "GH_"))}
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")
        self.environment["XDG_DATA_HOME"] = str(self.folder / "data")

    def culprit(self, *arguments, status=0, cwd=None, stdin=None):
        if (arguments[:1] == ("bisect",) and (self.folder / "build-bot").exists()
                and not self.finds_builds and "--build-dir" not in " ".join(map(str, arguments))):
            arguments += ("--no-build-dir",)
        process = subprocess.run([CULPRIT, *map(str, arguments)], cwd=cwd or self.history.root,
                                 env=self.environment, capture_output=True, text=True,
                                 input=stdin or "", timeout=600)
        self.assertEqual(process.returncode, status, process.stdout + process.stderr)
        return process

    def report(self, *arguments, **options):
        return json.loads(self.culprit(*arguments, "--format", "json", **options).stdout)

    def bisect(self, *arguments, status=0):
        """The verdict on the first failure, from self.good to HEAD."""
        report = self.report("bisect", "--good", self.good, *arguments, status=status)
        return report["failures"][0]["verdict"]

    def failure_log(self, *settings):
        log = self.folder / "failure.log"
        log.write_text(self.history.build_log(self.folder / "build-bot", settings))
        self.assertRegex(log.read_text(), "FAILED|CMake Error|Unexpectedly Passed")
        return log

    def assert_found(self, verdict, commit, **fields):
        wanted = {"status": "found", "commits": [commit], **fields}
        self.assertEqual({name: verdict.get(name) for name in wanted}, wanted,
                         json.dumps(verdict, indent=1))

    def apply_patch(self, verdict):
        """Applies it as a user would, and returns the lines that it adds."""
        self.assertIn("patch", verdict, verdict.get("no_patch"))
        self.assertEqual(Path(verdict["patch_file"]).read_text(), verdict["patch"])
        self.history.git("apply", verdict["patch_file"])
        return [line[1:] for line in verdict["patch"].splitlines()
                if line.startswith("+") and not line.startswith("+++")]

    def assert_refused(self, arguments, *words, status=2, **options):
        """The error is one line, which has each of the words."""
        process = self.culprit(*arguments, status=status, **options)
        self.assertEqual(process.stdout, "")
        errors = [line for line in process.stderr.splitlines() if line.startswith("culprit: ")]
        self.assertEqual(len(errors), 1, process.stderr)
        for word in words:
            self.assertIn(word, errors[0])

    def break_attributor(self, subject="[AMDGPU] Rename an attribute"):
        self.history.replace(ATTRIBUTOR, "no-workitem-id-x", "no-item-x")
        return self.history.commit(subject)

    def break_build(self):
        self.history.replace(CORE, "using namespace llvm;", "using namespace lvm;")
        return self.history.commit("[IR] Tidy up")

    def mend_build(self):
        self.history.replace(CORE, "using namespace lvm;", "using namespace llvm;")
        return self.history.commit("[IR] Fix the build")
