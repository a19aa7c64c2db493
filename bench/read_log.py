"""Times `culprit triage` beside grep on a synthetic log of ninja and lit output."""
import argparse
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = "/home/bot/llvm-project"
FAILURE = Path(__file__).parent.parent / "tests/log/cases/fc-next-wrong-line-lit19-bash.log"


def routine_output(prefix: str) -> bytes:
    """About a megabyte: progress lines, warnings, results, and passing tests under lit -a."""
    lines = []
    for number in range(2500):
        source = f"lib/Target/AMDGPU/File{number}.cpp"
        lines.append(f"[{number}/7000] Building CXX object lib/CMakeFiles/LLVM.dir/{source}.o")
        if number % 5 == 0:
            lines += [f"In file included from {ROOT}/llvm/{source}:14:",
                      f"{ROOT}/llvm/{source}:{number}:12: warning: unused variable 'Granule' "
                      "[-Wunused-variable]",
                      f"  {number} |   unsigned Granule = 4;", "      |            ^~~~~~~"]
    for number in range(5000):
        test = f"CodeGen/AMDGPU/test-{number}.ll"
        lines.append(f"PASS: LLVM :: {test} ({number} of 90000)")
        if number % 10 == 0:
            lines += ["Exit Code: 0", "", "Command Output (stdout):", "--", "# RUN: at line 1",
                      f"{ROOT}/build/bin/llc -mtriple=amdgcn < {ROOT}/llvm/test/{test} | "
                      f"{ROOT}/build/bin/FileCheck {ROOT}/llvm/test/{test}",
                      f"# executed command: {ROOT}/build/bin/llc -mtriple=amdgcn", "--", "*" * 20]
    return "".join(f"{prefix}{line}\n" for line in lines).encode()


def write_log(path: Path, megabytes: int, prefix: str) -> None:
    block = routine_output(prefix)
    failure = "".join(prefix + line for line in FAILURE.read_text().splitlines(keepends=True))
    with path.open("wb") as log:
        for number in range(megabytes * 10**6 // len(block) + 1):
            log.write(block + failure.replace("workitem-fold", f"fold-{number}").encode())


def measure(command: list[str]) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    # grep stops at the first match if its output is /dev/null.
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(command, stdout=output, cwd="/")
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise SystemExit(f"{command[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("culprit", type=Path)
    parser.add_argument("megabytes", type=int, nargs="*", default=[500, 5000])
    parser.add_argument("--timestamps", action="store_true", help="as in an Actions job log")
    options = parser.parse_args()
    print("     MB   culprit s   grep s   ratio   culprit MB")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder) / "synthetic.log"
        for size in options.megabytes:
            write_log(log, size, "2026-04-13T04:47:38.1366041Z " if options.timestamps else "")
            # They take turns, so that a busy spell of the machine's slows both.
            runs = [(measure([str(options.culprit.resolve()), "triage", str(log)]),
                     measure(["grep", "-cE", "FAILED|error:", str(log)])) for _ in range(5)]
            ours, memory = min(run[0] for run in runs)
            grep, _ = min(run[1] for run in runs)
            print(f"{size:7} {ours:11.2f} {grep:8.2f} {ours / grep:7.2f} {memory:12.0f}")


if __name__ == "__main__":
    main()
