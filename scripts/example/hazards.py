"""Random histories of the example, with what misleads a bisection planted in them."""
import json
import random
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Callable

from .history import History
from .stories import SPLIT_TEST, SPLITTER, break_splitting

CORE = "llvm/lib/IR/Module.cpp"


@dataclass
class Case:
    """One planted history, and the truth about it."""
    history: History
    folder: Path
    test: str = SPLIT_TEST
    culprits: list[str] = field(default_factory=list)
    hazards: list[str] = field(default_factory=list)

    def break_in_splitter(self) -> None:
        self.culprits.append(break_splitting(self.history))

    def break_in_printer(self) -> None:
        self.history.replace(CORE, "F.Header.c_str()", "F.Header.substr(0, 28).c_str()")
        self.culprits.append(self.history.commit("[IR] Shorten long headers"))

    def break_build(self) -> None:
        self.history.replace(CORE, "using namespace llvm;", "using namespace lvm;")
        self.history.commit("[IR] Tidy up")

    def mend_build(self) -> None:
        self.history.replace(CORE, "using namespace lvm;", "using namespace llvm;")
        self.history.commit("[IR] Fix the build")

    def mark_xfail(self) -> None:
        self.history.write(self.test, "; XFAIL: *\n" + self.history.read(self.test))
        self.history.commit("Expect a failure")

    def unmark_xfail(self) -> None:
        self.history.replace(self.test, "; XFAIL: *\n", "")
        self.history.commit("Expect no failure")

    def rename_test(self) -> None:
        old, self.test = self.test, self.test.replace("kernels", "balance")
        self.history.git("mv", old, self.test)
        self.history.commit("Rename the test")

    def add_harmless(self) -> None:
        self.history.add_constant(self.history.random.choice([SPLITTER, CORE]))
        self.history.commit("Add a limit")

    def add_run_line(self, command: str) -> None:
        self.history.write(self.test, f"; RUN: {command}\n{self.history.read(self.test)}")


def plant(case: Case, dice: random.Random) -> tuple[str, str]:
    """Adds the history, and returns its good end and a commit in its middle."""
    machine, count = case.folder / "broken", case.folder / "count"
    case.add_run_line(f"test ! -e {machine}")
    if dice.random() < 0.12:
        case.hazards.append("flaky")
        count.write_text("")
        case.add_run_line(f"sh -c 'echo >> {count}; "
                          f"test $(expr $(wc -l < {count}) %% {dice.randint(2, 5)}) != 0'")
    good = case.history.commit("Prepare the test")

    # The steps of each story stay in order, and the stories are shuffled together.
    stories: list[list[Callable[[], None]]] = [[case.add_harmless] * dice.randint(1, 4)]
    breakers = dice.sample([case.break_in_splitter, case.break_in_printer],
                           dice.choice([0, 0, 0, 1, 1, 1, 1, 1, 2, 2]))
    stories += [[breaker] for breaker in breakers]
    if breakers and dice.random() < 0.25:
        case.hazards.append("xfail")
        stories[1] += [case.mark_xfail, case.unmark_xfail]
    for name, steps in (("unbuildable", [case.break_build, case.mend_build]),
                        ("renamed", [case.rename_test])):
        if dice.random() < 0.2:
            case.hazards.append(name)
            stories.append(list(steps))
    while stories := [story for story in stories if story]:
        dice.choice(stories).pop(0)()
    return good, dice.choice(case.history.git("rev-list", f"{good}..HEAD").split())


def bisect(culprit: str, case: Case, *arguments: str) -> dict[str, Any]:
    done = subprocess.run([culprit, "bisect", "--format=json", f"--work-dir={case.folder}/work",
                           *arguments], cwd=case.history.root, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        raise RuntimeError(done.stderr)
    verdict: dict[str, Any] = json.loads(done.stdout)["failures"][0]["verdict"]
    return verdict


def run_case(culprit: str, history: History, seed: int) -> tuple[Case, dict[str, Any]]:
    """Plants a history on the example's first commit, and bisects it on a machine that changes.

    Cases may share `history`, and then share a work directory too.
    """
    dice = random.Random(seed)
    history.git("reset", "--quiet", "--hard", history.first)
    history.random.seed(seed)
    case = Case(history, history.root.parent)
    machine, outage = case.folder / "broken", case.folder / "outage"
    machine.unlink(missing_ok=True)
    good, middle = plant(case, dice)
    arguments = ["--test", case.test, "--good", good]
    if dice.random() < 0.3:
        arguments += ["--proof", "boundary"]

    trouble = dice.random()
    if trouble < (0.1 if case.culprits else 0.6):
        case.hazards.append("the machine changes")
        breaks = dice.random() < 0.5 and not case.culprits
        if not breaks:
            machine.touch()
        test = case.test if history.git("ls-tree", middle, case.test) else SPLIT_TEST
        bisect(culprit, case, *arguments[2:], "--test", test, "--bad", middle)
        if breaks:
            machine.touch()
        else:
            machine.unlink()
    elif trouble > 0.93:
        case.hazards.append("outage")
        arguments += ["--setup", f"test ! -e {outage} || test $CULPRIT_COMMIT != {middle}"]
        outage.touch()
        bisect(culprit, case, *arguments)
        outage.unlink()
    return case, bisect(culprit, case, *arguments)


def wrongly_blamed(case: Case, verdict: dict[str, Any]) -> list[str]:
    blamed = verdict["commits"] + verdict.get("also", []) if verdict["status"] == "found" else []
    return [commit for commit in blamed if commit not in case.culprits]
