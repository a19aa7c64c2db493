"""Times a sweep of 200 builders on a loopback stand-in, and a question to a large history."""
import argparse
import contextlib
import sqlite3
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from ci.fakemaster import FakeMaster, lit_failure  # type: ignore[import]  # noqa: E402

PROGRESS = "".join(f"[{number}/7000] Building CXX object lib/CodeGen/File{number}.cpp.o\n"
                   for number in range(7000))


def measure(*command: object) -> str:
    """A child of Python would count Python's memory as its own, so GNU time starts it."""
    return subprocess.run(["/usr/bin/time", "--format=%e s, %M kB", *map(str, command)], cwd="/",
                          capture_output=True, text=True, check=True).stderr.splitlines()[-1]


def sweep(culprit: Path, work: Path) -> None:
    """A quarter of the builders have been red for 4 of their 10 builds."""
    with contextlib.ExitStack() as stack:
        master = FakeMaster(SimpleNamespace(addCleanup=stack.callback))
        for builder in range(200):
            for build in range(10):
                red = builder % 4 == 0 and build >= 6
                log = PROGRESS + lit_failure(f"CodeGen/test-{builder % 40}.ll") if red else None
                master.add_build(f"builder-{builder}", f"{build + 1:040x}", log)
        for name in ("first", "second"):
            master.requests.clear()
            cost = measure(culprit, "nightly", "--buildbot", master.url, "--work-dir", work,
                           "--out", work / "out")
            print(f"{name} sweep: {cost}, {len(master.requests)} requests, "
                  f"{len(master.log_requests())} for logs", flush=True)


def history(culprit: Path, work: Path) -> None:
    """100 builders with 100 builds of 100 failures, among 20,000 tests. One fails in them all."""
    for build in range(10_000):
        log = work / "logs" / f"builder-{build % 100}" / f"{build}.log"
        log.parent.mkdir(parents=True, exist_ok=True)
        first = build % 100 * 200 + build // 100
        names = ["always", *(f"test-{number}" for number in range(first, first + 99))]
        log.write_text("".join(f"FAIL: LLVM :: CodeGen/{name}.ll (1 of 9)\n" for name in names))
    print("recording:", measure(culprit, "nightly", "--logs", work / "logs", "--work-dir", work))
    with contextlib.closing(sqlite3.connect(work / "history.db")) as database:
        print(database.execute("SELECT count(*) FROM failures").fetchone()[0], "failures in",
              (work / "history.db").stat().st_size // 10**6, "MB")
    for test in ("always.ll", "test-5050.ll"):
        print(f"history {test}:", measure(culprit, "history", test, "--work-dir", work))
    print("triage of 100 failures:", measure(culprit, "triage", log, "--work-dir", work))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("culprit", type=Path)
    culprit = parser.parse_args().culprit.resolve()
    for benchmark in (sweep, history):
        with tempfile.TemporaryDirectory() as work:
            benchmark(culprit, Path(work))


if __name__ == "__main__":
    main()
