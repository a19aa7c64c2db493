#!/usr/bin/env python3
"""Bisects real commits of LLVM's history from a build that is older than the range.

A commit that changes a tool's output usually updates a test too. So the range is rewritten with
every test as the good end has it, and a bot builds its bad end. Each test that the range had
updated, and that fails there, is a case with a real log. The rewritten commits are stored in the
checkout's repository, where no branch names them. Nothing else there changes.

The guilty commit is the one that updated the line which fails. Where culprit names another, the
bot builds that one and its parent. culprit starts each case with an empty work directory. It is
charged for every compiler run until it names a commit, and is then stopped, unless --patches is
given. The count for `git bisect run` comes from Ninja's dependency records. It is a lower bound:
only the test's tools are built, and no object is compiled twice.

The build must have bench/count_compiles.sh first in its CMAKE_CXX_COMPILER_LAUNCHER, and must have
built llc, opt and lit's helpers.
"""
import argparse
import hashlib
import json
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Any, Optional

TOOLS = ["llc", "opt"]
HELPERS = ["FileCheck", "count", "not", "llvm-config"]
FIRST_ERROR = re.compile(r":(\d+):\d+: error: .*")
FOUND = re.compile(r"(?m)^found: .* is broken by ([0-9a-f]{12}) ")


def run(folder: Path, *command: object, check: bool = True, given: Optional[str] = None,
        **variables: str) -> str:
    done = subprocess.run(list(map(str, command)), cwd=folder, input=given, capture_output=True,
                          encoding="utf-8", errors="surrogateescape",
                          env={**os.environ, **variables})
    if check and done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout[-2000:]}{done.stderr}")
    return done.stdout


@dataclass
class Case:
    test: str
    log: Path
    guilty: str


class History:
    """The range, and the same commits with the tests of its good end."""

    def __init__(self, checkout: Path, good: str, bad: str):
        self.checkout = checkout
        self.tests = "llvm/test" if (checkout / "llvm/test").is_dir() else "test"
        self.good = self.git("rev-parse", good + "^{commit}").strip()
        self.real = self.git("rev-list", "--first-parent", "--reverse", f"{good}..{bad}").split()
        self.frozen = {self.good: self.good}
        tests = self.git("rev-parse", f"{self.good}:{self.tests}").strip()
        self.bad = self.good
        for commit in self.real:
            rest = self.git("cat-file", "commit", commit).split("\nauthor ", 1)[1]
            text = (f"tree {self.replace(commit, self.tests, tests)}\n"
                    f"parent {self.bad}\nauthor {rest}")
            self.bad = self.git("hash-object", "-t", "commit", "-w", "--stdin", given=text).strip()
            self.frozen[commit] = self.bad

    def git(self, *arguments: str, given: Optional[str] = None) -> str:
        return run(self.checkout, "git", *arguments, given=given)

    def replace(self, tree: str, path: str, new: str) -> str:
        name, _, below = path.partition("/")
        rows = [row for row in self.git("ls-tree", tree).splitlines()
                if not row.endswith("\t" + name)]
        inner = self.replace(f"{tree}:{name}", below, new) if below else new
        return self.git("mktree", "--missing",
                        given="\n".join([*rows, f"040000 tree {inner}\t{name}\n"])).strip()

    def changed(self, commit: str, *options: str) -> list[str]:
        return self.git("diff-tree", "-r", "--name-only", *options, commit + "^", commit).split()

    def updaters(self) -> dict[str, list[str]]:
        """For each test, the commits that changed it together with code."""
        commits = defaultdict(list)
        for commit in self.real:
            if self.changed(self.frozen[commit]):
                for path in self.changed(commit, "--diff-filter=M"):
                    if path.startswith(self.tests + "/") and "/Inputs/" not in path:
                        commits[path].append(commit)
        return commits

    def updater_of(self, test: str, line: int, commits: list[str]) -> str:
        """The first that changes the line, or a line beside it; or else the first of all."""
        def touches(commit: str) -> bool:
            hunks = re.findall(r"(?m)^@@ -(\d+)(?:,(\d+))?",
                               self.git("diff", "-U0", self.good, commit, "--", test))
            return any(int(start) - 1 <= line <= int(start) + max(int(count or 1), 1)
                       for start, count in hunks)
        return self.frozen[next(filter(touches, commits), commits[0])]


class Bot:
    """A clone of the checkout, built with the settings of the user's build."""

    def __init__(self, history: History, users: Path, folder: Path):
        self.source, self.build = folder / "src", folder / "build"
        if not self.source.exists():
            run(history.checkout, "git", "clone", "--shared", "--no-checkout", ".", self.source)
        if not (self.build / "build.ninja").exists():
            self.check_out(history.good)
            settings = re.findall(r"(?m)^(\w+:(?!INTERNAL|STATIC)\w+=.*)$",
                                  (users / "CMakeCache.txt").read_text())
            shared = ["-D" + setting for setting in settings
                      if str(users) not in setting and str(history.checkout) not in setting]
            run(self.source, "cmake", "-G", "Ninja", "-S", Path(history.tests).parent, "-B",
                self.build, *shared)

    def check_out(self, commit: str) -> None:
        run(self.source, "git", "checkout", "--force", "--detach", commit)

    def make(self, commit: str, targets: list[str]) -> None:
        self.check_out(commit)
        run(self.build, "ninja", *targets)

    def log_of(self, *tests: str) -> str:
        return run(self.source, self.build / "bin/llvm-lit", "-v", *tests, check=False)

    def tools_of(self, test: str) -> list[str]:
        lines = re.findall(r"RUN:.*", (self.source / test).read_text(errors="replace"))
        return sorted(set(re.findall(r"(?<!\S)(llc|opt|lli|llvm-[\w-]+)(?!\S)", "\n".join(lines))))

    def first_error(self, commit: str, test: str) -> list[str]:
        self.make(commit, self.tools_of(test))
        return FIRST_ERROR.findall(self.log_of(test))[:1]


class PlainBisection:
    """What `git bisect run` would compile in the user's build."""

    def __init__(self, history: History, bot: Bot, users: Path, store: Path):
        self.history, self.users = history, users
        self.built = history.git("rev-parse", "HEAD").strip()
        self.reads: dict[str, list[str]] = {}
        name_of = cache(self.name_of)
        for block in run(users, "ninja", "-t", "deps").strip().split("\n\n"):
            heading, *files = block.split("\n    ")
            self.reads[heading.split(":")[0]] = [name for name in map(name_of, files) if name]
        targets = {row.split(":")[0] for row in run(users, "ninja", "-t", "targets", "all").split()}
        generated = sorted({name[1:] for names in self.reads.values() for name in names
                            if name[0] == ":" and name[1:] in targets})
        if not store.exists():
            store.write_text(json.dumps(self.generate(bot, generated)))
        self.generated: dict[str, dict[str, str]] = json.loads(store.read_text())
        self.generated[self.built] = self.digests(users, generated)

    def name_of(self, file: str) -> str:
        """A path in the checkout, or one in the build after a colon, or nothing."""
        path = Path(os.path.normpath(self.users / file))
        for folder, mark in ((self.users, ":"), (self.history.checkout, "")):
            if path.is_relative_to(folder):
                return mark + str(path.relative_to(folder))
        return ""

    @staticmethod
    def digests(build: Path, files: list[str]) -> dict[str, str]:
        return {":" + file: hashlib.sha1((build / file).read_bytes()).hexdigest() for file in files}

    def generate(self, bot: Bot, files: list[str]) -> dict[str, dict[str, str]]:
        """Only running TableGen shows which of its outputs a commit changes."""
        digests: dict[str, dict[str, str]] = {}
        for commit in self.history.frozen.values():
            if not digests or any(path.endswith(".td") or "TableGen/" in path
                                  for path in self.history.changed(commit)):
                bot.make(commit, files)
            digests[commit] = self.digests(bot.build, files)
        return digests

    def versions(self, commit: str, objects: set[str]) -> set[tuple[Optional[str], ...]]:
        rows = self.history.git("diff-tree", "-r", self.built, commit).splitlines()
        texts = {row.split("\t")[1]: row.split()[3] for row in rows} | self.generated[commit]
        return {(name, *map(texts.get, self.reads[name])) for name in objects}

    def compiler_runs(self, guilty: str, tools: list[str]) -> int:
        graph = run(self.users, "ninja", "-t", "graph", *tools)
        objects = self.reads.keys() & re.findall(r'label="(.*\.o)"', graph)
        order = list(self.history.frozen.values())
        good, bad = order[0], order[-1]
        compiled = set()
        while order.index(bad) - order.index(good) > 1:
            probe = self.history.git("rev-list", "--bisect", bad, "^" + good).strip()
            compiled |= self.versions(probe, objects)
            good, bad = (probe, bad) if order.index(probe) < order.index(guilty) else (good, probe)
        return len(compiled - self.versions(self.built, objects))


def find_cases(history: History, bot: Bot, logs: Path, most: int) -> list[Case]:
    updaters = history.updaters()
    if not logs.exists():
        bot.make(history.bad, TOOLS + HELPERS)
        tests = [test for test in updaters if (bot.source / test).exists()
                 and bot.tools_of(test) and set(bot.tools_of(test)) <= set(TOOLS)]
        failing = re.findall(r"(?m)^FAIL: LLVM :: (\S+)", bot.log_of(*tests))
        texts = {name: bot.log_of(f"{history.tests}/{name}") for name in failing}
        for name, text in texts.items():
            (logs / name).parent.mkdir(parents=True, exist_ok=True)
            (logs / name).write_text(text)
    cases: list[Case] = []
    for test in sorted(updaters, key=lambda test: (len(updaters[test]), test)):
        log = logs / Path(test).relative_to(history.tests)
        # The bot may lack the back end.
        if log.exists() and not re.search("unable to get target|invalid target", log.read_text()):
            lines = FIRST_ERROR.findall(log.read_text())
            guilty = history.updater_of(test, int(lines[0]) if lines else 0, updaters[test])
            if sum(case.guilty == guilty for case in cases) < most:
                cases.append(Case(test, log, guilty))
    order = list(history.frozen.values())
    return sorted(cases, key=lambda case: (order.index(case.guilty), case.test))


@dataclass
class Result:
    # The commit that was blamed, or "".
    blamed: str
    built_bad_end: bool
    runs: list[str]
    seconds: float
    verdict: Any


def bisect(options: argparse.Namespace, history: History, case: Case) -> Result:
    folder = options.scratch / "cases" / case.test.replace("/", "-")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    compiles, progress, report = folder / "compiles", folder / "progress", folder / "report.json"
    compiles.touch()
    with report.open("w") as output, progress.open("w") as errors:
        process = subprocess.Popen(
            [options.culprit, "bisect", case.log, "--good", history.good, "--bad", history.bad,
             "--build-dir", options.build, "--work-dir", folder / "work", "--format=json"],
            cwd=history.checkout, env={**os.environ, "COMPILES": str(compiles)},
            stdout=output, stderr=errors)
    stopped = False
    runs: list[str] = []
    has_answer = False
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        if not has_answer:
            has_answer = FOUND.search(progress.read_text()) is not None
            runs = compiles.read_text().splitlines()
        if not stopped and (not options.patches if has_answer else len(runs) > options.most_runs):
            stopped = True
            os.kill(process.pid, signal.SIGINT)
        time.sleep(0.2)
    shutil.rmtree(folder / "work", ignore_errors=True)
    said = progress.read_text()
    found = FOUND.search(said)
    return Result(history.git("rev-parse", found[1]).strip() if found else "",
                  "\nbisecting " in "\n" + said, runs,
                  ended[2].ru_utime + ended[2].ru_stime,
                  json.loads(report.read_text())["failures"][0]["verdict"]
                  if options.patches and found else {})


def is_right(bot: Bot, case: Case, blamed: str) -> bool:
    logged = FIRST_ERROR.findall(case.log.read_text())[:1]
    return blamed == case.guilty or (bot.first_error(blamed, case.test) == logged
                                     != bot.first_error(blamed + "^", case.test))


def try_patch(bot: Bot, bad: str, patch: str, tests: list[str]) -> bool:
    """Whether it applies at the bad end, builds, and passes the tests."""
    bot.check_out(bad)
    tools = sorted({tool for test in tests for tool in bot.tools_of(test)})
    return (not subprocess.run(["git", "apply"], cwd=bot.source, input=patch, text=True).returncode
            and not subprocess.run(["ninja", *tools], cwd=bot.build, capture_output=True).returncode
            and len(re.findall(r"(?m)^PASS: ", bot.log_of(*tests))) == len(set(tests)))


def try_patches(bot: Bot, bad: str, case: Case, verdict: Any) -> list[bool]:
    offers = [(verdict.get("patch"), [case.test]),
              (verdict.get("update", {}).get("patch"), verdict.get("update", {}).get("tests"))]
    return [try_patch(bot, bad, patch, tests) for patch, tests in offers if patch]


def parse_arguments() -> argparse.Namespace:
    def path(text: str) -> Path:
        return Path(text).resolve()
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("culprit", type=path)
    parser.add_argument("checkout", type=path, help="of LLVM, at the commit that was built")
    parser.add_argument("build", type=path)
    parser.add_argument("--good", required=True)
    parser.add_argument("--bad", required=True)
    parser.add_argument("--scratch", type=path, required=True,
                        help="keeps the bot's build and the logs for the next run")
    parser.add_argument("--per-commit", type=int, default=3, metavar="N",
                        help="take at most this many tests of one guilty commit")
    parser.add_argument("--only", default="", metavar="REGEX", help="run only these tests")
    parser.add_argument("--most-runs", type=int, default=sys.maxsize, metavar="N",
                        help="stop a case without an answer after this many compiler runs")
    parser.add_argument("--jobs", type=int, default=1, help="run this many cases at once")
    parser.add_argument("--list", action="store_true", help="only print the cases")
    parser.add_argument("--patches", action="store_true",
                        help="go on to the patches, and have the bot try each")
    return parser.parse_args()


def main() -> None:
    options = parse_arguments()
    history = History(options.checkout, options.good, options.bad)
    folder = options.scratch / history.bad[:12]
    folder.mkdir(parents=True, exist_ok=True)
    bot = Bot(history, options.build, folder)
    plain = PlainBisection(history, bot, options.build, folder / "generated.json")
    cases = [case for case in find_cases(history, bot, folder / "logs", options.per_commit)
             if re.search(options.only, case.test)]
    print(f"{len(cases)} cases of {len({case.guilty for case in cases})} commits; "
          f"{sum('AMDGPU' in case.test for case in cases)} are AMDGPU's")
    order = list(history.frozen.values())
    plains = [plain.compiler_runs(case.guilty, bot.tools_of(case.test)) for case in cases]
    if options.list:
        for case, others in zip(cases, plains):
            print(f"{case.test}: commit {order.index(case.guilty)}, {others} runs for git bisect")
        return
    print("| Test | Commit | Answer | culprit's runs | Distinct | git bisect's | CPU seconds |")
    answers, ratios, cached_ratios, patches = [], [], [], []
    results = ThreadPoolExecutor(options.jobs).map(partial(bisect, options, history), cases)
    for case, others, result in zip(cases, plains, results):
        answer = "none"
        if result.blamed:
            answer = "right" if is_right(bot, case, result.blamed) else "WRONG"
        answers.append(answer)
        own, distinct = len(result.runs), len(set(result.runs))
        # A case without an answer has saved nothing.
        ratios.append(others / max(own, 1) if result.blamed else 0)
        cached_ratios.append(others / max(distinct, 1) if result.blamed else 0)
        tried = try_patches(bot, history.bad, case, result.verdict)
        patches += tried
        words = [answer, *(["bad end"] if result.built_bad_end else []),
                 *("patch holds" if holds else "PATCH FAILS" for holds in tried)]
        print(f"| `{case.test}` | {order.index(case.guilty)} | {', '.join(words)} | {own} | "
              f"{distinct} | {others} | {result.seconds:.0f} |", flush=True)
    if answers:
        print(f"{answers.count('right')} right and {answers.count('WRONG')} wrong of "
              f"{len(answers)}. The median ratio is {statistics.median(ratios):.1f}, or "
              f"{statistics.median(cached_ratios):.1f} if culprit has a perfect cache too.")
    if options.patches:
        print(f"{sum(patches)} of {len(patches)} patches hold")


if __name__ == "__main__":
    main()
