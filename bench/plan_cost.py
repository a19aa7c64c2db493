#!/usr/bin/env python3
"""usage: bench/plan_cost.py CULPRIT [COMMITS...]

Times `culprit bisect --dry-run` on generated ranges of the example, by default of 1,000 and 10,000
commits.
"""
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from example.history import History  # noqa: E402
from example.stories import SPLIT_TEST  # noqa: E402


def add_commits(history: History, count: int) -> None:
    """Each changes the last line of one source file. fast-import is much quicker than commit."""
    stream = f"reset refs/heads/main\nfrom {history.first}\n"
    for number in range(count):
        area, path = history.random.choice(history.sources)
        subject = f"[{area}] Change limit {number}"
        text = f"{history.read(path)}// {number}\n"
        stream += (f"commit refs/heads/main\ncommitter Example <example@example.invalid> "
                   f"{history.time + number} +0000\ndata {len(subject)}\n{subject}\n"
                   f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n")
    subprocess.run(["git", "fast-import", "--quiet"], cwd=history.root, input=stream, text=True,
                   check=True)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for count in map(int, sys.argv[2:] or ("1000", "10000")):
        with tempfile.TemporaryDirectory() as folder:
            history = History(Path(folder) / "src")
            add_commits(history, count)
            start = time.monotonic()
            subprocess.run([Path(sys.argv[1]).resolve(), "bisect", "--test", SPLIT_TEST, "--good",
                            history.first, "--dry-run", "--work-dir", f"{folder}/work"],
                           cwd=history.root, stdout=subprocess.DEVNULL, check=True)
            print(f"{count} commits: {time.monotonic() - start:.1f} s")


if __name__ == "__main__":
    main()
