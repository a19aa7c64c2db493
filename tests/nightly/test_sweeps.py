"""What nightly makes of pasts that take long to build for real, and of faults."""
import itertools
import random
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing

from ci.fakemaster import LOST, FakeMaster, lit_failure, lit_summary
from ci.standin import Reply
from harness import CASES, CULPRIT, PROJECT, Story

A, B = lit_failure("a.ll"), lit_failure("b.ll")


class Sweeps(Story):
    def setUp(self):
        super().setUp()
        self.master = FakeMaster(self)
        self.nightly = ["nightly", "--buildbot", self.master.url, "--bisect-budget", "0"]
        self.count = 0

    def add(self, builder, *logs, **options):
        for log in logs:
            self.count += 1
            build = self.master.add_build(builder, f"{self.count:040x}", log, **options)
        return build

    def states(self, *arguments):
        self.last = self.report(*self.nightly, *arguments)
        return [(entry.get("test", entry["kind"]).removeprefix("LLVM :: "),
                 entry["history"]["state"], entry["new"])
                for entry in self.last["failures"] + self.last["fixed"]]

    def test_a_second_sweep_fetches_and_adds_nothing(self):
        self.add("one", None, *[A] * 12)
        self.add("two", None, A + B)
        self.assertEqual(self.states(), [("a.ll", "new", True), ("b.ll", "new", True)])
        self.assertEqual(self.last["failures"][0]["history"]["bots"][0]["good"][-2:], "01")
        self.master.requests.clear()
        self.assertEqual(self.states(), [("a.ll", "ongoing", False), ("b.ll", "ongoing", False)])
        self.assertEqual((self.master.log_requests(), self.last["sweep"]["builds_read"]), ([], 0))
        self.add("one", *[A] * 60)
        self.states()
        self.assertEqual(self.last["sweep"]["builds_read"], 60)

    def test_the_order_in_which_builders_are_read_changes_nothing(self):
        crash = (CASES / "crash-darwin-assertion.log").read_text()
        self.add("early", None, crash.replace("libcall-pow", "other") + B)
        self.add("also-red", None, crash + lit_failure("a.ll", check="CHECK: another"))
        self.add("late", None, A + B + crash.replace("libcall-pow", "another"))
        listed, reports = self.master.builders, []
        for number, order in enumerate(itertools.permutations(listed)):
            self.master.routes["/api/v2/builders"] = Reply({"builders": order})
            self.states("--requests", "1", "--db", self.folder / f"{number}.db")
            for entry in self.last["failures"]:
                del entry["history"]["id"]
            reports.append(self.last["failures"])
        for report in reports[1:]:
            self.assertEqual(report, reports[0])
        everywhere = reports[0][0]
        self.assertIn("simplify-other-codegen", everywhere["test"])
        self.assertEqual([bot["builder"] for bot in everywhere["history"]["bots"]],
                         ["also-red", "early", "late"])

    def test_only_a_build_that_would_have_shown_a_problem_clears_it(self):
        self.add("bot", None, A)
        self.states()
        self.add("bot", (CASES / "build-gcc-werror-ninja.log").read_text(),
                 lit_failure("a.ll", check="CHECK: another"))
        self.add("bot", None, result=LOST)
        self.assertIn(("a.ll", "ongoing", False), self.states())
        self.add("bot", B + lit_summary(Failed=1))
        self.assertEqual({state for test, state, _ in self.states() if test != "b.ll"},
                         {"fixed", "vanished"})
        self.add("bot", A)
        self.assertIn(("a.ll", "new", True), self.states())

    def test_a_test_that_comes_and_goes_is_flaky_until_it_breaks_for_good(self):
        self.add("bot", None, A, None, None, A, None, None, None, A, None)
        self.assertEqual(self.states("--fail-on", "open"), [("a.ll", "flaky", True)])
        self.assertEqual(self.last["failures"][0]["history"]["failure_rate"], 0.3)
        self.assertIn("known flake", self.culprit("triage", "-", stdin=A).stdout)
        self.add("bot", *[A] * 6)
        self.assertEqual(self.states(), [("a.ll", "new", True)])

    def test_a_build_that_finishes_late_is_read_and_a_forced_old_one_fixes_nothing(self):
        commits = self.history.add_harmless(3)
        self.master.add_build("bot", self.good)
        late = self.master.add_build("bot", commits[0], running=True)
        self.master.add_build("bot", commits[2], A)
        self.states()
        late.update(complete=True, complete_at=self.master.time + 400)
        self.master.add_build("bot", commits[1])
        self.assertEqual(self.states(), [("a.ll", "ongoing", False)])
        self.assertEqual(self.last["failures"][0]["history"]["good"], commits[0])

    def test_a_broken_builder_is_left_out_and_read_later(self):
        self.add("sound", A)
        self.add("broken", B)
        self.master.routes["/api/v2/builders/2/builds"] = Reply("Oops", 500)
        self.assertEqual(self.states(), [("a.ll", "new", True)])
        self.assertRegex(self.last["sweep"]["left_out"][0], "^builder broken: .*HTTP 500")
        self.master.routes.clear()
        self.master.builders[0]["masterids"] = []
        self.assertEqual(self.states(), [("b.ll", "new", True), ("a.ll", "ongoing", False)])

    def test_killed_at_random_points_it_loses_and_repeats_nothing(self):
        for number in range(30):
            self.add(f"bot-{number}", None, *[lit_failure(f"{number % 7}.ll")] * 4)
        delays = random.Random(1)
        # The report cannot be written, so no run that escapes its kill counts as finished.
        (self.folder / "out/report.json").mkdir(parents=True)
        for _ in range(6):
            with subprocess.Popen([CULPRIT, *self.nightly, "--out", self.folder / "out"], cwd="/",
                                  env=self.environment, stderr=subprocess.DEVNULL) as process:
                time.sleep(delays.uniform(0.02, 0.4))
                process.kill()
        self.assertCountEqual(self.states(), [(f"{n}.ll", "new", True) for n in range(7)])
        hits = [bot for entry in self.last["failures"] for bot in entry["history"]["bots"]]
        self.assertEqual([bot["builds"] for bot in hits], [4] * 30)

    def test_a_file_gives_every_setting_and_the_command_line_wins(self):
        self.add("gpu-1", A, tags=["gpu"])
        self.add("cpu-1", B)
        settings = self.folder / "nightly.toml"
        settings.write_text(f'version = 1\nbuildbot = "{self.master.url}"\ntag = ["gpu"]\n'
                            'out = "page"\nbisect-budget = 0\nexplain = true\nfail-on = "open"\n')
        self.environment["GITHUB_STEP_SUMMARY"] = str(self.folder / "summary")
        self.nightly = ["nightly", "--config", settings, "--fail-on", "never"]
        self.assertEqual(self.states(), [("a.ll", "new", True)])
        self.assertEqual((self.folder / "summary").read_text(),
                         (self.folder / "page/report.md").read_text())
        self.assertIn(("b.ll", "new", True), self.states("--builder", "cpu-*"))
        for text, words in (("budget = 1", "unknown key 'budget'"), ("version = 2", "upgrade"),
                            ("requests = 99", "--requests"), ("tag = [", "nightly.toml:1")):
            settings.write_text(text)
            self.assert_refused(self.nightly, words)

    def test_log_folders_and_artifacts_are_sources(self):
        logs = self.folder / "logs"
        (logs / "bot").mkdir(parents=True)
        (logs / "bot/1.log").write_text(A)
        (logs / "loose.log").write_text(B)
        (logs / "notes.txt").write_text("Hello")
        shutil.copy(CASES / "xunit-lit13-bash.log", self.folder / "test-results.a.xml")
        shutil.make_archive(logs / "artifact", "zip", self.folder, "test-results.a.xml")
        self.nightly = ["nightly", "--logs", logs, "--bisect-budget", "0"]
        self.assertEqual([state for _, state, _ in self.states()], ["new"] * 4)
        self.assertIn("notes.txt", self.last["sweep"]["left_out"][0])
        self.assertIn("only in premerge", self.culprit("triage", logs / "artifact.zip").stdout)
        (logs / "bot/2.log").write_text(lit_summary())
        self.assertEqual([entry for entry in self.states() if entry[1] != "ongoing"],
                         [("a.ll", "vanished", False)])

    def test_history_takes_every_spelling_and_text_stays_text(self):
        odd = "x/it's\";DROP.ll"
        self.add("bot'); DROP TABLE builds;--", lit_failure("Dir/a.ll", "Other/a.ll", odd))
        self.assert_refused(["history", "a.ll"], "no history", "culprit nightly")
        self.states()
        for name, count in (("LLVM :: Dir/a.ll", 1), ("llvm/test/Dir/a.ll", 1), ("a.ll", 2),
                            ("LLVM.Dir/a.ll", 1), (odd, 1), ("%.ll", 0)):
            self.assertEqual(len(self.report("history", name)["failures"]), count, name)

    def test_version_1_of_the_history_opens_and_other_files_are_left_alone(self):
        file = self.folder / "history.db"
        with closing(sqlite3.connect(file)) as database:
            database.executescript((PROJECT / "tests/history/version-1.sql").read_text())
        entry = self.report("history", "kernels.ll", "--db", file)["failures"][0]
        self.assertEqual((entry["history"]["bots"][0]["builder"], entry["verdict"]["cause"]),
                         ("amdgpu", "regression"))
        self.add("bot", A)
        self.assertEqual(self.states("--db", file), [
            ("a.ll", "new", True), ("tools/llvm-split/AMDGPU/kernels.ll", "ongoing", False)])
        for change, words in (("PRAGMA user_version = 99", "upgrade"),
                              ("PRAGMA application_id = 0", "another program's")):
            with closing(sqlite3.connect(file)) as database:
                database.execute(change)
            before = file.read_bytes()
            self.assert_refused([*self.nightly, "--db", file], words)
            self.assertEqual(file.read_bytes(), before)
        file.write_text("Not a database, but long enough to be taken for one.")
        self.assert_refused([*self.nightly, "--db", file], "not a database", "--db")
        notices = self.report("triage", "-", "--db", file, stdin=A)["notices"]
        self.assertIn("history was not used", notices[-1])
