#!/usr/bin/env python3
"""Runs `culprit check` on each of a history's last commits, and lists what it raises.

Further arguments, such as --build-dir or --no-build, go to culprit. The checkout is only read.
"""
import argparse
import json
import subprocess
import tempfile
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("culprit", type=Path)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--tip", default="HEAD")
    parser.add_argument("--commits", type=int, default=300)
    options, more = parser.parse_known_args()
    commits = subprocess.check_output(
        ["git", "rev-list", "--first-parent", f"--max-count={options.commits}", options.tip],
        cwd=options.checkout, text=True).split()
    alarms = incomplete = errors = 0
    with tempfile.TemporaryDirectory(prefix="culprit-check-") as work:
        for commit in commits:
            done = subprocess.run(
                [options.culprit, "check", commit, "--base", f"{commit}~", "--format=json",
                 "--repo", options.checkout, "--work-dir", work, *more],
                capture_output=True, text=True)
            incomplete += done.returncode == 3
            if done.returncode not in (0, 1, 3):
                errors += 1
                print(commit[:12], done.stderr.splitlines()[-1], flush=True)
                continue
            for failure in json.loads(done.stdout)["failures"]:
                alarms += 1
                print(commit[:12], failure["verdict"].get("cause", failure["kind"]),
                      failure.get("test") or failure.get("file"), flush=True)
    print(f"{len(commits)} commits, {alarms} alarms, {incomplete} incomplete, {errors} errors")


if __name__ == "__main__":
    main()
