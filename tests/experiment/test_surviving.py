"""Interruptions, trouble of the machine's, and two runs at once."""
import json
import random
import signal
import subprocess
import time
from pathlib import Path

from example.stories import SPLIT_TEST, break_splitting
from harness import CULPRIT, Story


def is_running(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


class Surviving(Story):
    def setUp(self):
        super().setUp()
        self.history.add_harmless(5)
        self.guilty = break_splitting(self.history)
        self.history.add_harmless(6)
        self.arguments = ["--test", SPLIT_TEST, "--proof", "boundary"]

    def start(self, *more):
        process = subprocess.Popen(
            [CULPRIT, "bisect", "--good", self.good, "--format", "json", *self.arguments, *more],
            cwd=self.history.root, env=self.environment, text=True,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def start_stuck(self):
        """Starts a run whose --setup hangs once. Returns it, the hung child and the options."""
        marker = self.folder / "child"
        setup = ["--setup", f"[ -e {marker} ] || {{ echo $$ > {marker}; exec sleep 600; }}"]
        process = self.start(*setup)
        while not (marker.exists() and marker.read_text().strip()):
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        return process, int(marker.read_text()), setup

    def kill_while(self, condition):
        process = self.start()
        process.stderr.readline()
        while not condition():
            self.assertIsNone(process.poll())
            time.sleep(0.005)
        process.kill()
        self.assertEqual(process.wait(), -signal.SIGKILL)

    def journal(self):
        return "".join(path.read_text() for path in self.work.glob("*/*/journal.jsonl"))

    def test_killed_at_random_points_it_reaches_the_same_verdict(self):
        dice = random.Random(1)
        for _ in range(5):
            before = self.journal()
            process = self.start()
            while self.journal().count('"result"') == before.count('"result"'):
                self.assertIsNone(process.poll())
                time.sleep(0.005)
            time.sleep(dice.uniform(0, 0.1))
            process.kill()
            self.assertEqual(process.wait(), -signal.SIGKILL)
            self.assertTrue(self.journal().startswith(before))
            if self.journal().count('"passed"') > 0:  # the search has begun, and may soon end
                break
        self.assertIn('"failed"', self.journal())
        # While the build folder is moved aside for a test, and while it builds the next state.
        for aside in (True, False):
            self.kill_while(lambda: bool(list(self.work.glob("*/*/build-*.aside"))) == aside)
        verdict = self.bisect(*self.arguments)
        self.assert_found(verdict, self.guilty, proof="boundary")
        self.assertTrue(verdict["probes"][0]["remembered"])
        runs = sum(probe["runs"] for probe in verdict["probes"])
        self.assertEqual(self.journal().count('"result"'), runs, "some run was done twice")

    def test_ctrl_c_ends_the_children_and_reports(self):
        process, child, setup = self.start_stuck()
        process.send_signal(signal.SIGINT)
        verdict = json.loads(process.communicate()[0])["failures"][0]["verdict"]
        self.assertEqual((process.returncode, verdict["status"]), (1, "interrupted"))
        self.assertFalse(is_running(child))
        self.assert_found(self.bisect(*self.arguments, *setup), self.guilty)

    def test_a_second_run_waits_and_then_ends_what_a_killed_one_left(self):
        first, child, setup = self.start_stuck()
        second = self.start(*setup)
        self.assertIn("waiting for another culprit", second.stderr.readline())
        self.assertIn("in use", self.culprit("clean", "--all").stdout)
        first.kill()
        self.assert_found(json.loads(second.communicate()[0])["failures"][0]["verdict"],
                          self.guilty)
        self.assertFalse(is_running(child))

    def test_a_full_disk_or_a_killed_compiler_marks_no_commit(self):
        trouble = self.folder / "trouble"
        launcher = self.folder / "launcher"
        launcher.write_text(f'#!/bin/sh\ncase "$*" in *AMDGPU*) ! cat {trouble} 2>/dev/null || '
                            'exit 1;; esac\nexec ccache "$@"\n')
        launcher.chmod(0o755)
        self.arguments.append(f"--cmake-arg=-DCMAKE_CXX_COMPILER_LAUNCHER={launcher}")
        for message, name in (("fatal error: No space left on device", "a full disk"),
                              ("g++: fatal error: Killed signal terminated program cc1plus",
                               "a killed compiler")):
            trouble.write_text(message + "\n")
            verdict = self.bisect(*self.arguments, status=1)
            self.assertEqual((verdict["status"], verdict["commits"]), ("interrupted", []))
            self.assertIn(name, verdict["notes"][0])
            self.assertNotIn('"result"', self.journal())
            self.assert_refused(["probe", "--test", SPLIT_TEST, self.arguments[-1]], name,
                                status=128)
        trouble.unlink()
        self.assert_found(self.bisect(*self.arguments), self.guilty)

    def test_a_build_that_hangs_is_untestable(self):
        self.history.replace("llvm/CMakeLists.txt", "include(", "execute_process(COMMAND sleep 600)"
                             "\ninclude(")
        self.history.commit("Wait")
        verdict = self.bisect(*self.arguments, "--build-timeout", "1", status=1)
        self.assertEqual(verdict["probes"][0]["outcome"], "untestable")

    def test_clean_shows_and_frees_only_its_own_files(self):
        self.bisect("--test", SPLIT_TEST)
        (self.work / "mine.txt").write_text("not culprit's")
        self.assertRegex(self.culprit("clean").stdout, r"[kM]B  build ")
        self.culprit("clean", "--builds")
        self.assertEqual(list(self.work.glob("*/*/build-*")), [])
        verdict = self.bisect("--test", SPLIT_TEST)
        self.assert_found(verdict, self.guilty)
        self.assertTrue(all(probe["remembered"] for probe in verdict["probes"]))
        self.culprit("clean", "--all")
        self.assertEqual(self.journal(), "")
        self.assertTrue((self.work / "mine.txt").exists())
