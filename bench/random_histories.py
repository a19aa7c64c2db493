#!/usr/bin/env python3
"""Bisects random planted histories of the example with real git, CMake, Ninja and lit.

Exits 1 if any commit is blamed wrongly.
"""
import argparse
import os
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from example.hazards import run_case, wrongly_blamed  # noqa: E402
from example.history import History  # noqa: E402


def run_all(culprit: str, seeds: range) -> Counter[str]:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory(prefix="culprit-histories-") as folder:
        history = History(Path(folder) / "src")
        for seed in seeds:
            case, verdict = run_case(culprit, history, seed)
            wrong = wrongly_blamed(case, verdict)
            truth = "a culprit" if case.culprits else "no culprit"
            counts[f"{truth}, {'WRONG' if wrong else verdict['status']}"] += 1
            print(f"{seed}: {len(case.culprits)} guilty, {case.hazards}: "
                  f"{'WRONG' if wrong else verdict['status']}, {len(verdict.get('also', []))} also",
                  flush=True)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("culprit", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--histories", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    with ThreadPoolExecutor(options.jobs) as pool:
        counts = sum(pool.map(
            lambda first: run_all(options.culprit, range(first, options.histories, options.jobs)),
            range(options.jobs)), Counter[str]())
    for name, count in sorted(counts.items()):
        print(f"{name}: {count}")
    sys.exit(any("WRONG" in name for name in counts))


main()
