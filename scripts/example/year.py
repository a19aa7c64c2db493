"""Simulated bots that write a folder of logs, day after day, and the truth about them."""
import json
import os
import random
import subprocess
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Iterator

DAY = 86_400
FULL_DISK = "FAILED: lib/libLLVMCore.a\nar: lib/libLLVMCore.a: No space left on device\n"
KILLED = "[1/9] Building CXX object lib/IR/Module.cpp.o\n"
MENDED = (None, "vanished", "flaky")
ROTATION_DAYS = 5


def lit_output(tests: list[str]) -> str:
    stars = "*" * 20
    return "[1/1] Linking CXX executable bin/opt\n" + "".join(
        f"FAIL: LLVM :: {test} (1 of 9)\n{stars} TEST 'LLVM :: {test}' FAILED {stars}\n"
        f"Exit Code: 1\n\nCommand Output (stderr):\n--\n/b/llvm-project/llvm/test/{test}:3:10: "
        f"error: CHECK: expected string not found in input\n; CHECK: {test}\n         ^\n\n--\n\n"
        f"{stars}\n" for test in tests) + "\nTesting Time: 1.00s\n  Passed: 9\n"


@dataclass
class Fault:
    """A test that fails on some builders, in each of its spans of time."""
    builders: set[int]
    spans: list[tuple[float, float]]
    rate: float = 1
    # The builders whose last finished run of the test failed.
    red: set[int] = field(default_factory=set)
    seen: bool = False


@dataclass
class Night:
    seconds: float
    history_bytes: int
    page_bytes: int
    lies: list[str]


class Bots:
    def __init__(self, folder: Path, builders: int, builds_a_day: int) -> None:
        self.folder, self.builders, self.builds_a_day = folder, builders, builds_a_day
        self.dice = random.Random(0)
        self.faults: dict[str, Fault] = {}
        self.called_new: Counter[str] = Counter()
        self.count = 0

    def add_fault(self, now: float) -> None:
        """Most are reverted within days, some land again, and some are flakes."""
        dice = self.dice
        spans = [(now, now + dice.expovariate(1 / 2) * DAY)]
        is_flake = dice.random() < 0.1
        if dice.random() < 0.2 and not is_flake:
            again = spans[0][1] + dice.uniform(1, 6) * DAY
            spans.append((again, again + dice.expovariate(1 / 2) * DAY))
        builders = set(dice.sample(range(self.builders), dice.randint(1, self.builders // 4)))
        self.faults[f"{'flake' if is_flake else 'test'}-{len(self.faults)}.ll"] = Fault(
            builders, [(now, now + 20 * DAY)] if is_flake else spans, 0.3 if is_flake else 1)

    def build(self, builder: int, now: float, is_outage: bool) -> None:
        failing = []
        is_killed = self.count % 23 == 22
        for test, fault in () if is_outage or is_killed else self.faults.items():
            fault.red.discard(builder)
            if (builder in fault.builders and any(start <= now < end for start, end in fault.spans)
                    and self.dice.random() < fault.rate):
                failing.append(test)
                fault.red.add(builder)
                fault.seen = True
        self.count += 1
        log = self.folder / f"logs/bot-{builder}/{self.count}-{self.count:040x}.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(FULL_DISK if is_outage else KILLED if is_killed else lit_output(failing))
        os.utime(log, (now, now))

    def live_through(self, start: float) -> None:
        has_outage = self.dice.random() < 0.05
        for log in list(self.folder.glob("logs/*/*")):
            if log.stat().st_mtime < start - ROTATION_DAYS * DAY:
                log.unlink()
            elif log.suffix == ".log":
                log.rename(f"{log}.1")
        for number in range(self.builds_a_day):
            now = start + number * DAY / self.builds_a_day
            if self.dice.random() < 1.5 / self.builds_a_day:
                self.add_fault(now)
            self.build(self.dice.randrange(self.builders), now,
                       has_outage and self.dice.random() < 0.5)

    def lies_in(self, report_file: Path) -> Iterator[str]:
        report = json.loads(report_file.read_text())
        states = {}
        for entry in report["failures"] + report["fixed"]:
            test = entry.get("test", "").removeprefix("LLVM :: ")
            states[test] = entry["history"]["state"]
            self.called_new[test] += entry["new"]
        for test, fault in self.faults.items():
            if fault.red and states.get(test) in (None, "vanished", "fixed"):
                yield f"{test} is broken, and is called {states.get(test, 'nothing')}"
            # These logs name no test that passes, and no checkout has their revisions.
            if states.get(test) == "fixed":
                yield f"{test} may have been replaced by another, and is called fixed"
            if fault.rate == 1 and not fault.red and states.get(test) not in MENDED:
                yield f"{test} is mended, and is called {states[test]}"
            # A flake that stays away and comes back cannot be told from a reland.
            if fault.rate == 1 and not fault.seen <= self.called_new[test] <= len(fault.spans):
                yield f"{test} was called new {self.called_new[test]} times"

    def nights(self, culprit: str, days: int, keep_days: int) -> Iterator[Night]:
        out, history = self.folder / "out", self.folder / "history.db"
        first = time.time() - days * DAY
        for day in range(days):
            self.live_through(first + day * DAY)
            start = time.monotonic()
            subprocess.run(
                [culprit, "nightly", "--logs", "logs", "--out", out, "--db", history,
                 "--work-dir", "work", "--bisect-budget", "0", "--keep-days", str(keep_days)],
                cwd=self.folder, check=True, capture_output=True)
            yield Night(time.monotonic() - start, history.stat().st_size,
                        (out / "index.html").stat().st_size,
                        list(self.lies_in(out / "report.json")))
