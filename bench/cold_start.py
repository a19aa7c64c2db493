#!/usr/bin/env python3
"""usage: bench/cold_start.py CULPRIT

Compares a first bisection on the bed in culprit's lean configuration with one in the bot's. The bed
serves most objects, so their real cost is estimated from a seeded sample that is really compiled.
"""
import json
import os
import random
import resource
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Sequence

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from bed.history import BedHistory, Bot  # noqa: E402
from bed.making import Bed  # noqa: E402
from bed.stories import FAULTS, SPLIT_TESTS  # noqa: E402

# All that the bed can serve.
BOT = ("-DLLVM_TARGETS_TO_BUILD=AMDGPU;X86", "-DLLVM_ENABLE_PROJECTS=clang;lld")
SAMPLE = 20


def cpu_seconds(command: Sequence[object], folder: Path, **environment: str) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime
    before = used()
    subprocess.run(list(map(str, command)), cwd=folder, env={**os.environ, **environment},
                   check=True, capture_output=True)
    return used() - before


def seconds_per_object(build: Path) -> float:
    edges = json.loads(subprocess.check_output(["ninja", "-C", build, "-t", "compdb"]))
    commands = [shlex.split(edge["command"])[1:] for edge in edges
                if edge["output"].endswith(".o") and (build / edge["output"]).exists()]
    return sum(cpu_seconds([*command, "-O3"], build)
               for command in random.Random(0).sample(commands, SAMPLE)) / SAMPLE


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="culprit-cold-") as scratch:
        folder, bed, fault = Path(scratch), Bed("clang"), FAULTS["splitting"]
        history = BedHistory(folder / "src", bed, [SPLIT_TESTS])
        fault.plant(history)
        history.add_harmless(5)
        bot = Bot(history, folder / "build", BOT)
        (folder / "log").write_text(bot.configure_line() + bot.log(fault.tools, fault.test))
        each = seconds_per_object(bot.build)
        print(f"A sampled object takes {each:.1f} CPU s at -O3.")
        # A setting that the user gives is never left out.
        for name, settings in (("lean", ()), ("the bot's", BOT)):
            runs = folder / f"runs-{len(settings)}"
            seconds = cpu_seconds(
                [Path(sys.argv[1]).resolve(), "bisect", folder / "log", "--good", history.first,
                 "--work-dir", folder / f"work-{len(settings)}",
                 *(f"--cmake-arg={one}" for one in (*settings, f"-C{bed.settings}"))],
                history.root, BED_LOG=str(runs))
            count = len(runs.read_text().splitlines())
            print(f"{name}: {count} compiler runs, {seconds:.0f} CPU s on the bed, "
                  f"an estimated {count * each / 3600:.1f} CPU hours without it", flush=True)
        whole = subprocess.check_output(["ninja", "-C", bot.build, "-t", "commands"], text=True)
        print(f"All of the bot's build has {whole.count(' -MD ')} compiler runs.")


if __name__ == "__main__":
    main()
