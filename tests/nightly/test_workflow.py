"""The example for GitHub Actions keeps the history without the cache of Actions."""
import re
import shutil
import subprocess
import textwrap

from harness import PROJECT, Story

RESTORE, SAVE = map(textwrap.dedent, re.findall(
    r"run: \|\n((?: {10}.*\n)+)", (PROJECT / "docs/examples/nightly.yml").read_text()))


class Workflow(Story):
    def job(self):
        """A new runner, with a clone of the repository."""
        self.jobs = getattr(self, "jobs", 0) + 1
        folder = self.folder / f"job-{self.jobs}"
        self.history.git("clone", "--quiet", ".", str(folder))
        return folder

    def step(self, script, job, **variables):
        return subprocess.run(["sh", "-ec", script], cwd=job, capture_output=True,
                              env={**self.environment, "HOME": str(self.folder), **variables})

    def restore(self):
        job = self.job()
        self.step(RESTORE, job, GITHUB_OUTPUT=str(job / "output")).check_returncode()
        return job, (job / "output").read_text().strip().removeprefix("kept=")

    def save(self, triage, kept):
        job = self.job()
        shutil.copytree(triage / "state", job / "state")
        return self.step(SAVE, job, KEPT=kept).returncode

    def test_a_mark_outlives_the_runner_and_an_older_run_overwrites_nothing(self):
        (self.folder / "1.log").write_text("FAIL: LLVM :: a.ll (1 of 9)\n")
        first, nothing = self.restore()
        self.culprit("nightly", "--logs", self.folder / "1.log", "--bisect-budget", "0",
                     "--db", first / "state/history.db")
        self.assertEqual(self.save(first, nothing), 0)
        second, kept = self.restore()
        self.culprit("mark", "1", "--acknowledge", "Mine", "--db", second / "state/history.db")
        self.assertEqual(self.save(second, kept), 0)
        self.assertNotEqual(self.save(first, nothing), 0)
        report = self.report("history", "a.ll", "--db", self.restore()[0] / "state/history.db")
        self.assertEqual(report["failures"][0]["history"]["acknowledged"], "Mine")
