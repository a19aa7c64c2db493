"""What a bot's owner does over many nights, and what must stay true meanwhile."""
import os
import shutil
import signal
import subprocess
import time

from ci.fakemaster import FakeMaster, lit_failure, lit_summary
from ci.standin import Reply, StandIn
from example.stories import break_splitting
from example.year import Bots
from harness import CULPRIT, Story

GREEN = "[1/1] Linking CXX executable bin/opt\n" + lit_summary()


class OwnerStory(Story):
    def setUp(self):
        super().setUp()
        self.logs, self.written = self.folder / "logs", time.time() - 1000
        self.nightly = ["nightly", "--logs", self.logs]

    def add_log(self, name, text):
        log = self.logs / "bot" / f"{name}.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(text)
        self.written += 1
        os.utime(log, (self.written, self.written))
        return log

    def states(self, *arguments, status=0):
        self.last = self.report(*self.nightly, "--bisect-budget", "0", *arguments, status=status)
        return [entry["history"]["state"] for entry in self.last["failures"] + self.last["fixed"]]

    def plant(self):
        self.add_log(self.good, GREEN)
        self.guilty = break_splitting(self.history)
        self.bad = self.history.add_harmless(2)[-1]
        self.log = self.failure_log()
        return self.add_log(self.bad[:12], self.log.read_text())


class Truth(OwnerStory):
    def test_facts_about_the_present_are_worked_out_each_night(self):
        self.plant()
        verdict = self.report(*self.nightly)["failures"][0]["verdict"]
        self.assert_found(verdict, self.guilty)
        self.assertIn("It has not been reverted", verdict["notes"][-1])
        revert = self.history.revert(self.guilty)
        self.assertEqual(self.states(), ["ongoing"])
        self.assert_found(self.last["failures"][0]["verdict"], self.guilty, reverted_by=revert)
        self.add_log(revert, GREEN)
        for command in (self.nightly, ["history", "kernels.ll"]):
            said = self.culprit(*command).stdout
            self.assertIn(f"Reverted by: {revert[:12]}", said)
            self.assertNotRegex(said, "not been reverted|Fix:|Suspects")

    def test_rotation_fixes_nothing_and_counts_nothing_twice(self):
        log = self.add_log(self.good[:12], lit_failure("a.ll"))
        self.assertEqual(self.states(), ["new"])
        renamed = log.rename(log.with_name(f"{self.good}.log.1"))
        self.assertEqual(self.states(), ["ongoing"])
        [bot] = self.last["failures"][0]["history"]["bots"]
        self.assertEqual((bot["builds"], bot["bad"], bot["log"]), (1, self.good, str(renamed)))
        shutil.rmtree(log.parent)
        self.assertEqual(self.states(), ["ongoing"])
        self.add_log("later", GREEN)
        self.assertEqual(self.states(), ["vanished"])

    def test_an_interrupted_night_leaves_its_problems_new(self):
        self.plant()
        started = self.folder / "started"
        with subprocess.Popen([CULPRIT, *self.nightly, "--setup", f"touch {started}; sleep 600"],
                              cwd=self.history.root, env=self.environment,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            while not started.exists():
                self.assertIsNone(process.poll())
                time.sleep(0.05)
            process.send_signal(signal.SIGTERM)
        self.assertEqual(self.states("--fail-on", "new", status=1), ["new"])

    def test_a_closed_standard_output_loses_nothing(self):
        self.add_log("1", lit_failure("a.ll"))
        done = subprocess.run(["sh", "-c", '"$@" >&-', "sh", CULPRIT, *self.nightly], cwd="/",
                              env=self.environment, capture_output=True, text=True)
        self.assertEqual(done.returncode, 2)
        self.assertIn("standard output is closed", done.stderr)
        self.assertEqual(self.states(), ["new"])

    def test_characters_that_steer_a_terminal_are_spelled_out(self):
        self.history.commit("Tidy \u202eup \u009b2J")
        self.add_log(self.good, GREEN)
        self.add_log(self.history.head(), lit_failure("a\u202e\u009b.ll"))
        out = self.folder / "out"
        said = self.culprit(*self.nightly, "--bisect-budget", "0", "--out", out)
        for text in (said.stdout, *(file.read_text() for file in out.iterdir())):
            self.assertNotRegex(text + said.stderr, "[\u202e\u009b]")
            self.assertRegex(text, r"a\\+u202E\\+u009B.ll(?s:.*)Tidy \\+u202Eup")

    def test_a_new_rule_applies_to_open_problems(self):
        master = FakeMaster(self)
        text = lit_failure("a.ll").replace("^\n", "^\nGPU reset begin\n")
        master.add_build("remote", self.good)
        master.add_build("remote", self.good[::-1], text)
        self.add_log("1", text)
        self.nightly += ["--buildbot", master.url]
        self.assertEqual(self.states(), ["new"])
        self.history.write("rules/gpu.toml", '[[trouble]]\nname = "a GPU that hangs"\n'
                           "pattern = 'GPU reset begin'\nin_tests = true\n")
        for builds_read in (2, 0):
            self.assertEqual(self.states("--rules", "rules"), ["infrastructure"])
            self.assertEqual(self.last["sweep"]["builds_read"], builds_read)

    def test_a_log_that_is_gone_by_then_loses_nothing(self):
        master = FakeMaster(self)
        master.add_build("remote", self.good, lit_failure("a.ll"))
        self.nightly = ["nightly", "--buildbot", master.url]
        self.assertEqual(self.states(), ["new"])
        master.routes["/api/v2/builders/1/builds/1/steps"] = Reply("Gone", 404)
        self.history.write("rules/none.toml", "version = 1\n")
        self.assertEqual(self.states("--rules", "rules"), ["ongoing"])
        self.assertEqual((self.last["sweep"]["builds_read"], self.last["failures"][0].get("test")),
                         (1, "LLVM :: a.ll"))

    def test_triage_and_bisect_give_the_culprit_that_the_history_holds(self):
        self.plant()
        (self.folder / "nightly.toml").write_text('db = "own.db"\nlogs = "logs"\n')
        database = ("--db", self.folder / "own.db")
        self.culprit("nightly", "--config", self.folder / "nightly.toml")
        shutil.rmtree(self.work / "workspaces-v1")
        for command in (["triage", self.log, *database],
                        ["bisect", self.log, *database, "--good", self.good],
                        ["history", "kernels.ll", "--config", self.folder / "nightly.toml"]):
            self.assert_found(self.report(*command)["failures"][0]["verdict"], self.guilty)
        self.assertEqual(list(self.work.glob("*/*/build-*")), [])
        later = self.report("bisect", self.log, *database, "--good", self.guilty)
        self.assertEqual(later["failures"][0]["verdict"]["status"], "already-failing")
        self.culprit(*self.nightly, "--bisect-budget", "0", "--max-size", "0")
        self.assertEqual([path.name for path in self.work.glob("*/*/[bs]*") if path.is_dir()], [])

    def test_some_simulated_weeks(self):
        nights = list(Bots(self.folder, builders=12, builds_a_day=12).nights(CULPRIT, 45, 10))
        self.assertEqual([lie for night in nights for lie in night.lies], [])
        self.assertLess(nights[-1].history_bytes, 1.3 * nights[20].history_bytes)


class Controls(OwnerStory):
    def test_acknowledging_lasts_for_one_outbreak_and_muting_until_its_day(self):
        self.add_log("1", lit_failure("a.ll"))
        self.states()
        self.assert_refused(["mark", "1"], "--acknowledge")
        self.assert_refused(["mark", "7", "--clear"], "no problem 7")
        self.assert_refused(["mark", "1", "--mute-until", "Friday"], "2027-01-31")
        self.culprit("mark", "1", "--acknowledge", "A fix is in review")
        self.states("--fail-on", "open")
        self.assertEqual(self.last["failures"][0]["history"]["acknowledged"], "A fix is in review")
        self.add_log("2", GREEN)
        self.add_log("3", lit_failure("a.ll"))
        self.states("--fail-on", "open", status=1)
        for mark, status in ((["--mute-until", "2999-01-01"], 0), (["--clear"], 1),
                             (["--mute-until", "2001-01-01"], 1)):
            self.culprit("mark", "1", *mark)
            self.states("--fail-on", "open", status=status)

    def test_post_respects_a_mark_and_takes_back_an_overruled_comment(self):
        self.plant()
        api, comments = StandIn(self), "/repos/o/r/issues/1002/comments"
        self.environment.update(GITHUB_API_URL=api.url, GITHUB_TOKEN="token-for-the-stand-in")
        self.nightly += ["--github-repo", "o/r"]
        api.routes.update({
            "/user": Reply({"login": "triage-bot"}), comments: Reply([]),
            "/repos/o/r/pulls/1002": Reply({"merged": True, "merge_commit_sha": self.guilty}),
            f"POST {comments}": Reply({"html_url": f"{api.url}/c/2"}, 201)})
        self.states()
        self.culprit("mark", "1", "--acknowledge", "Known")
        self.culprit(*self.nightly, "--post")
        self.assertEqual(api.writes, [])
        self.culprit("mark", "1", "--clear")
        self.culprit(*self.nightly, "--post")
        self.culprit("mark", "1", "--culprit", self.bad)
        verdict = self.report(*self.nightly, "--post")["failures"][0]["verdict"]
        self.assert_found(verdict, self.bad, proof=None)
        self.assertEqual(["no longer blamed" in str(write) for write in api.writes], [False, True])
        self.culprit("mark", "1", "--culprit", "none")
        self.assertNotIn("verdict", self.report(*self.nightly)["failures"][0])
