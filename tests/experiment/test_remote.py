"""bisect --remote, on a real master with three real workers."""
import json
import re
import signal
import subprocess

from ci.master import Master
from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import CORE, CULPRIT, Story


class Remote(Story):
    def start(self, until):
        """Starts a fresh bisection, and returns it once it has printed `until`."""
        process = subprocess.Popen(
            [CULPRIT, "bisect", "--good", self.good, "--format=json", "--fresh", *self.arguments],
            cwd=self.history.root, env=self.environment, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        self.assertTrue(any(until in line for line in process.stderr))
        return process

    def results(self):
        return [build["results"] for build in self.master.get("builds")["builds"]]

    def test_64_commits_take_4_rounds_and_survive_a_lost_worker(self):
        self.history.add_harmless(40)
        guilty = break_splitting(self.history)
        self.history.add_harmless(23)
        # A file named after a commit makes its next probe hang, until the test's folder goes.
        caught = self.folder / "caught"
        probe = (f"if rm {self.folder}/$(git rev-parse HEAD) 2>/dev/null; then pwd > {caught}; "
                 f'while [ -e {caught} ]; do sleep 0.2; done; exit; fi; exec "$0" probe "$@"')
        self.master = Master(self, {}, workers=3, probe=["sh", "-c", probe, CULPRIT])
        self.arguments = [str(self.failure_log()), "--remote", self.master.url]

        bisect = ["bisect", *self.arguments]
        self.assert_refused(bisect, "anonymous", "CULPRIT_BUILDBOT_USER")
        self.environment.update(CULPRIT_BUILDBOT_USER="owner", CULPRIT_BUILDBOT_PASSWORD="wrong")
        self.assert_refused(bisect, "refuses the login")
        self.environment.update(CULPRIT_BUILDBOT_PASSWORD="letmein")
        self.assert_refused([*bisect, "--setup", "true"], "--setup")
        self.assert_refused([*bisect, "--cmake-arg=-DCMAKE_CXX_COMPILER=true"], "cmake.toml")
        self.assertEqual(self.results(), [])

        verdict = self.bisect(*self.arguments)
        self.assert_found(verdict, guilty, proof="revert", cause="regression")
        self.assertIn("-define amdgpu_kernel void @large", verdict["diff"])
        self.assertEqual(len({side["log"] for side in verdict["control"]}), 1)

        self.arguments += ["--proof", "boundary"]
        verdict = self.bisect(*self.arguments)
        self.assert_found(verdict, guilty, proof="boundary")
        rounds = max(probe.get("round", 0) for probe in verdict["probes"]
                     if "reverted" not in probe)
        print(f"{rounds} rounds, {verdict['builds']} builds")
        self.assertLessEqual(rounds, 4)
        self.assertEqual(list(self.work.glob("*/*/build-*")), [])

        process = self.start(until="forcing")
        process.send_signal(signal.SIGINT)
        self.assertIn('"interrupted"', process.communicate()[0])
        self.master.wait_for(lambda: None not in self.results())

        (self.folder / guilty).touch()
        process = self.start(until="forcing")
        worker = self.master.wait_for(lambda: re.search(r"/worker-(\d)/", caught.read_text()))
        self.master.workers[int(worker[1])].kill()
        report = json.loads(process.communicate(timeout=300)[0])
        self.assert_found(report["failures"][0]["verdict"], guilty)

    def test_workers_go_inside_a_merge_and_find_the_guilty_hunk_and_its_patch(self):
        self.history.git("checkout", "--quiet", "-b", "upstream")
        self.history.add_harmless(2)
        self.history.add_constant(SPLITTER)
        self.history.add_constant(CORE)
        guilty = break_splitting(self.history)
        self.history.git("checkout", "--quiet", "main")
        self.history.write("llvm/docs/Ours.md", "A note.\n")
        self.good = self.history.commit("Add our own note")
        self.history.git("merge", "--quiet", "--no-commit", "upstream")
        merge = self.history.commit("Merge upstream")
        self.master = Master(self, {}, workers=1, probe=[CULPRIT, "probe"])
        self.environment.update(CULPRIT_BUILDBOT_USER="owner", CULPRIT_BUILDBOT_PASSWORD="letmein")
        remote = ["--remote", self.master.url]
        self.assert_refused(["bisect", *remote, "--run", "opt"], "no command")
        verdict = self.bisect("--test", SPLIT_TEST, *remote)
        self.assert_found(verdict, merge, upstream=guilty, hunks_searched=3, patch_base=merge)
        self.assertEqual([hunk["function"] for hunk in verdict["hunks"]], ["cheapestPart"])
        self.assertEqual(self.apply_patch(verdict), ["    if (Costs[Part] < Costs[Cheapest])"])
        self.assertEqual(list(self.work.glob("*/*/build-*")), [])

    def test_a_worker_runs_no_commit_and_no_setting_of_the_askers_own(self):
        self.history.add_harmless(1)
        elsewhere = break_splitting(self.history)
        self.history.git("reset", "--quiet", "--hard", "HEAD~")
        request = self.folder / "request.json"
        patch = {"kind": "patch", "files": {SPLIT_TEST: {"text": "; RUN: true", "mode": 0o100644}}}
        for trial, words in (
                ({"commit": elsewhere}, "not in the history"),
                ({"edits": [{"kind": "pick", "commits": [elsewhere]}]}, "not in the history"),
                ({"replayed": {"merge": elsewhere, "end": self.good}}, "not in the history"),
                ({"after": [{"commit": elsewhere, "check": "lit-test"}]}, "not in the history"),
                ({"edits": [patch]}, "no text"),
                ({"edits": [{**patch, "kind": "revert"}]}, "no text"),
                ({"check": "command", "command": "true"}, "no command"),
                ({"settings": ["-DCMAKE_CXX_COMPILER=true"]}, "cmake.toml"),
                ({"path": "../x.ll"}, "no path in the tree")):
            request.write_text(json.dumps({
                "schema": 1, "origin": {}, "failures": [{"kind": "unknown", "test": SPLIT_TEST}],
                "trials_version": 2,
                "trials": [{"commit": self.good, "path": SPLIT_TEST, **trial}]}))
            self.assert_refused(["probe", request, "--runs=2"], words, status=128)
        self.assert_refused(["probe", "--test", SPLIT_TEST, "--runs=2"], "with trials", status=128)
