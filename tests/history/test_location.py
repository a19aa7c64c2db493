"""Where the history is kept, and how one of an earlier release comes along."""
import fcntl
import shutil
import sqlite3
import subprocess
from contextlib import closing

from harness import CULPRIT, PROJECT, Story

NOTE = '{"acknowledged": "Mine"}'


class Location(Story):
    def setUp(self):
        super().setUp()
        self.cached, self.kept = self.work / "history.db", self.folder / "data/culprit/history.db"
        (self.folder / "logs").mkdir()
        (self.folder / "logs/1.log").write_text("FAIL: LLVM :: a.ll (1 of 9)\n")
        self.nightly = ["nightly", "--logs", self.folder / "logs", "--bisect-budget", "0"]

    def version_2(self, file, *changes):
        """The changes are only in its write-ahead log, as after a kill."""
        file.parent.mkdir(parents=True, exist_ok=True)
        live = self.folder / "live.db"
        with closing(sqlite3.connect(live, isolation_level=None)) as database:
            database.executescript((PROJECT / "tests/history/version-1.sql").read_text()
                                   + (PROJECT / "tests/history/to-version-2.sql").read_text())
            database.execute("PRAGMA journal_mode = WAL")
            for change in (f"UPDATE problems SET mark = '{NOTE}', marked_through = 99", *changes):
                database.execute(change)
            for suffix in ("", "-wal"):
                shutil.copy(f"{live}{suffix}", f"{file}{suffix}")
        live.unlink()

    def note(self, *arguments):
        entry = self.report("history", "kernels.ll", *arguments)["failures"][0]
        return entry["history"].get("acknowledged")

    def test_it_outlives_the_cache(self):
        self.culprit(*self.nightly)
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        self.assertEqual(len(self.report("history", "a.ll")["failures"]), 1)
        self.environment.update(HOME=str(self.folder / "home"), XDG_DATA_HOME="")
        self.culprit(*self.nightly)
        self.assertTrue((self.folder / "home/.local/share/culprit/history.db").exists())

    def test_a_named_work_directory_keeps_its_own(self):
        self.version_2(self.cached)
        self.culprit(*self.nightly, "--work-dir", self.folder / "own")
        self.assertTrue((self.folder / "own/history.db").exists())
        self.assertEqual(self.note("--work-dir", self.work), "Mine")
        self.assertFalse(self.kept.exists())

    def test_it_moves_whole_and_its_old_name_still_works(self):
        self.version_2(self.cached, "INSERT INTO comments VALUES ('o/r', 7, 'digest', 'url')")
        self.assertEqual(self.note(), "Mine")
        self.culprit("mark", "1", "--acknowledge", "Yours", "--db", self.cached)
        shutil.rmtree(self.work)
        self.assertEqual(self.note(), "Yours")
        with closing(sqlite3.connect(self.kept)) as database:
            self.assertIn((7,), database.execute("SELECT pull_request FROM comments").fetchall())
            self.assertEqual(database.execute("PRAGMA journal_mode").fetchone(), ("wal",))

    def test_it_moves_only_once_a_running_night_has_ended(self):
        self.version_2(self.cached)
        with open(f"{self.cached}.lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.assertEqual(self.note(), "Mine")
            with subprocess.Popen([CULPRIT, *self.nightly], env=self.environment, cwd="/",
                                  stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as night:
                said, early = night.stderr.readline(), self.kept.exists()
                fcntl.flock(lock, fcntl.LOCK_UN)
                night.communicate()
        self.assertIn(b"waiting", said)
        self.assertEqual((early, night.returncode, self.kept.exists(), self.note()),
                         (False, 0, True, "Mine"))

    def test_of_two_histories_neither_is_lost(self):
        self.version_2(self.cached)
        self.version_2(self.kept, "UPDATE problems SET mark = ''")
        self.assertIn(str(self.cached), self.culprit(*self.nightly).stderr)
        self.assertEqual((self.note(), self.note("--db", self.cached)), (None, "Mine"))

    def test_one_that_cannot_move_stays(self):
        self.version_2(self.cached)
        (self.folder / "data").write_text("A file is in the way.")
        self.assert_refused(self.nightly, "cannot move", "--db")
        self.assertEqual(self.note("--db", self.cached), "Mine")

    def test_credentials_that_version_2_stored_are_removed(self):
        self.version_2(
            self.kept, "UPDATE builders SET source = 'http://me:hunter2@127.0.0.1/'",
            "UPDATE builds SET url = 'http://me:hunter2@127.0.0.1/#/builders/1/builds/' || id",
            "UPDATE problems SET verdict = json_set(verdict, '$.repeat', "
            "'culprit bisect --setup hunter2') WHERE verdict != ''")
        said = self.culprit(*self.nightly, "--db", self.kept, "--format", "json").stdout
        self.assertIn("http://127.0.0.1/#/builders/1/builds/", said)
        self.assertNotIn("hunter2", said)
        self.assertNotIn(b"hunter2", self.kept.read_bytes())
