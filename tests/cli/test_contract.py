"""What programs may rely on: the help texts, the exit statuses and the shape of the JSON.

After adding to them, run this with UPDATE_GOLDEN=1 and read the diff. No line may go.
"""
import fcntl
import os
import pty
import shutil
import struct
import subprocess
import termios
from pathlib import Path

from ci.fakemaster import LOST, FakeMaster, lit_failure, lit_summary
from example.stories import SPLIT_TEST, break_splitting
from harness import CASES, COMMANDS, CULPRIT, Story

GOLDEN = Path(__file__).parent / "golden"


def shape_of(value, path=""):
    """A line for each path in a JSON value, with its type."""
    if isinstance(value, dict):
        return {line for name, inner in value.items() for line in shape_of(inner, f"{path}.{name}")}
    if isinstance(value, list):
        return {f"{path}: array"}.union(*(shape_of(inner, f"{path}[]") for inner in value))
    return {f"{path}: { {str: 'string', bool: 'boolean'}.get(type(value), 'number')}"}


class Contract(Story):
    def assert_golden(self, name, text):
        if os.environ.get("UPDATE_GOLDEN"):
            (GOLDEN / name).write_text(text)
        self.assertEqual(text, (GOLDEN / name).read_text())

    def test_help_texts(self):
        self.assert_golden("help.txt", "\n".join(
            f"$ {' '.join(['culprit', *words, '--help'])}\n{self.culprit(*words, '--help').stdout}"
            for words in ([], *([command] for command in COMMANDS))))
        self.assertRegex(self.culprit("--version").stdout, r"^culprit \d+\.\d+\.\d+\n$")

    def test_help_fits_a_narrow_terminal(self):
        ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 40, 0, 0))
        subprocess.run([CULPRIT, "probe", "--help"], stdout=theirs, check=True)
        os.close(theirs)
        with open(ours) as terminal:
            lines = list(iter(terminal.readline, "Examples:\n"))
        self.assertGreater(len(lines), 30)
        self.assertEqual([line for line in lines if len(line.rstrip()) > 40], [])

    def test_exit_statuses_and_json(self):
        self.history.add_harmless(2)
        guilty = break_splitting(self.history)
        bad = self.history.add_harmless(2)[-1]
        log = self.failure_log()
        master = FakeMaster(self)
        master.add_build("bot", self.good, lit_failure("gone.ll") + lit_summary(0, Failed=1))
        master.add_build("bot", bad, "PASS: LLVM :: gone.ll (1 of 9)\n" + log.read_text())
        master.add_build("terse", self.good, lit_failure("unseen.ll"))
        master.add_build("terse", guilty)
        master.add_build("lost", bad, result=LOST)
        nightly = ["nightly", "--buildbot", master.url]
        shapes = {
            "triage": set().union(
                shape_of(self.report("triage", log, "--good", self.good)),
                *(shape_of(self.report("triage", case, cwd="/")) for case in CASES.glob("*.log"))),
            "map": shape_of(self.report("map", SPLIT_TEST, "AMDGPUSplitModule.cpp")),
            "bisect": shape_of(self.report("bisect", log, "--good", self.good)),
            "nightly": shape_of(self.report(*nightly, "--fail-on", "new", status=1)),
            "history": shape_of(self.report("history", SPLIT_TEST)),
            "doctor": shape_of(self.report("doctor", cwd="/"))}
        self.assert_golden("json.txt", "".join(
            f"{command} {line}\n" for command, lines in shapes.items() for line in sorted(lines)
            if "unmatched" not in line))  # which depends on the host

        statuses = ""
        for what, arguments in (
                ("triage, a failure", ["triage", log]),
                ("triage, no such file", ["triage", "missing.log"]),
                ("bisect, found", ["bisect", log, "--good", self.good]),
                ("bisect, already failing", ["bisect", log, "--good", guilty]),
                ("bisect, not reproduced", ["bisect", log, "--bad", f"{guilty}~"]),
                ("bisect, wrong usage", ["bisect", "--nope"]),
                ("probe, bad", ["probe", log]),
                ("probe, wrong usage", ["probe", "--nope"]),
                ("nightly, nothing new", [*nightly, "--fail-on", "new"]),
                ("nightly, still open", [*nightly, "--fail-on", "open"]),
                ("nightly, no source", ["nightly"]),
                ("history, never failed", ["history", "other.ll"]),
                ("clean", ["clean"])):
            status = subprocess.run([CULPRIT, *arguments], cwd=self.history.root,
                                    env=self.environment, capture_output=True).returncode
            statuses += f"{what}: {status}\n"
        self.assert_golden("statuses.txt", statuses)


class Doctor(Story):
    def checks(self, *arguments, **options):
        return {check["name"]: check for check in self.report("doctor", *arguments,
                                                              **options)["checks"]}

    def test_it_says_how_to_mend_each_thing(self):
        self.environment["GITHUB_TOKEN"] = "kept-to-itself"
        healthy = self.checks()
        self.assertEqual({healthy[name]["status"] for name in (
            "checkout", "git", "C++ compiler", "compiler cache", "Python", "GitHub token")}, {"ok"})
        self.assertNotIn("kept-to-itself", str(healthy))

        del self.environment["GITHUB_TOKEN"]
        (self.folder / "tools").mkdir()
        (self.folder / "tools/git").symlink_to(shutil.which("git"))
        self.environment.update(PATH=str(self.folder / "tools"), CXX="/usr/bin/false")
        checks = self.checks("--work-dir", self.history.root / SPLIT_TEST / "w", status=1, cwd="/")
        for name, status, words in (
                ("checkout", "warning", "--repo"), ("Ninja", "problem", "apt install ninja-build"),
                ("Python", "problem", "apt install python3"), ("C++ compiler", "problem", "CXX"),
                ("compiler cache", "warning", "apt install ccache"),
                ("disk", "problem", "--work-dir"), ("GitHub token", "warning", "GITHUB_TOKEN")):
            self.assertEqual(checks[name]["status"], status, name)
            self.assertIn(words, checks[name]["fix"])
