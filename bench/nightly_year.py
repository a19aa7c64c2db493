#!/usr/bin/env python3
"""Runs `culprit nightly` through a simulated year, and checks each night's report by the truth."""
import argparse
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from example.year import Bots  # noqa: E402


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("culprit", type=Path)
    parser.add_argument("--keep-days", type=int, default=90)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="culprit-year-") as scratch:
        bots = Bots(Path(scratch), builders=200, builds_a_day=100)
        nights = list(bots.nights(str(options.culprit.resolve()), 365, options.keep_days))
    print("| Nights | Median s | History, MB | Page, MB |")
    for end in range(65, 366, 60):
        some = nights[end - 30:end]
        print(f"| {end - 29} to {end} | {statistics.median(one.seconds for one in some):.2f} | "
              f"{some[-1].history_bytes / 1e6:.1f} | "
              f"{max(one.page_bytes for one in some) / 1e6:.2f} |")
    lies = sorted({lie for night in nights for lie in night.lies})
    print(f"{len(bots.faults)} faults, {len(lies)} untrue statements", *lies, sep="\n")
    sys.exit(bool(lies))


if __name__ == "__main__":
    main()
