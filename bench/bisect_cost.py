"""Runs `culprit bisect` beside `git bisect run` on one range of a checkout.

The baseline builds only the targets given, with ccache, and runs the one test once. Both start from
the same build of the bad end, in the same folder, and each gets its own copy of a cache that holds
just that build.
"""
import argparse
import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    compiled: int
    cpu: float
    wall: float
    output: str

    def __str__(self) -> str:
        return f"{self.compiled:5} files {self.cpu:8.1f} s CPU {self.wall:8.1f} s wall"


def run(command: list[str], where: Path, cache: Path | None = None) -> str:
    environment = {**os.environ, **({"CCACHE_DIR": str(cache)} if cache else {})}
    return subprocess.run(command, cwd=where, env=environment, stdout=subprocess.PIPE,
                          text=True).stdout.strip()


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], where: Path, cache: Path) -> Cost:
    run(["ccache", "--zero-stats"], where, cache)
    cpu, wall = cpu_seconds(), time.monotonic()
    output = run(command, where, cache)
    cpu, wall = cpu_seconds() - cpu, time.monotonic() - wall
    statistics = dict(line.split("\t") for line in
                      run(["ccache", "--print-stats"], where, cache).splitlines())
    return Cost(int(statistics["cache_miss"]), cpu, wall, output)


def copy_of(cache: Path, copy: Path) -> Path:
    shutil.rmtree(copy, ignore_errors=True)
    # ccache replaces its files by rename, so hard links make a true copy.
    shutil.copytree(cache, copy, copy_function=os.link)
    return copy


def cache_of_one_build(log: Path, rebuild: list[str], cache: Path, copy: Path) -> Path:
    """The entries that the current build uses, and none that other commits have left."""
    for file in build_in(log).rglob("*.o"):
        file.unlink()
    start = time.time()
    run(rebuild, copy.parent / "clone", cache)
    copy_of(cache, copy)
    # ccache touches an entry at each hit.
    for entry in copy.glob("?/?/*"):
        if entry.stat().st_mtime < start:
            entry.unlink()
    return copy


def lit_command_in(log: Path) -> list[str]:
    return next(shlex.split(line[2:]) for line in log.read_text(errors="replace").splitlines()
                if line.startswith("$ ") and "-j1" in line)


def build_in(log: Path) -> Path:
    lit = lit_command_in(log)
    return Path(lit[lit.index("-o") + 1]).parent.parent


def baseline_script(options: argparse.Namespace, log: Path, pinned: str | None) -> str:
    """The steps of one probe, with the build and the lit command that culprit's log shows."""
    lit, build = lit_command_in(log), build_in(log)
    lines = [f"export CCACHE_BASEDIR={shlex.quote(str(build.parent))} CCACHE_NOHASHDIR=1",
             f"({options.setup or ':'}) || exit 125",
             shlex.join(["ninja", "-C", str(build), *options.target]) + " || exit 125",
             f"find {shlex.quote(str(build))} -name Output -prune -exec rm -rf {{}} +"]
    if pinned is not None:
        lines.append(f"git show {pinned}:{options.test} > {options.test}")
    lines += [shlex.join(lit) + " 2>&1", "failed=$?", f"git checkout --quiet -- {options.test}",
              "exit $((failed != 0))"]
    return "\n".join(lines)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("culprit", type=Path)
    parser.add_argument("checkout", type=Path)
    for name in ("--good", "--bad", "--test"):
        parser.add_argument(name, required=True)
    parser.add_argument("--target", action="append", required=True, help="for the baseline")
    parser.add_argument("--work-dir", type=Path, required=True, help="stays warm between runs")
    parser.add_argument("--pin-test", metavar="REV")
    parser.add_argument("--setup")
    parser.add_argument("--cmake-arg", action="append", default=[])
    parser.add_argument("--whole-cache", action="store_true",
                        help="keep what ccache has of other commits than the bad end")
    parser.add_argument("--no-baseline", action="store_true")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    work = options.work_dir.resolve()
    clone = work / "clone"
    if not clone.exists():
        work.mkdir(parents=True, exist_ok=True)
        run(["git", "clone", "--quiet", "--shared", "--no-checkout",
             str(options.checkout.resolve()), str(clone)], work)
    good, bad, pinned = (run(["git", "rev-parse", name], options.checkout) if name else None
                         for name in (options.good, options.bad, options.pin_test))
    assert good and bad
    culprit = [str(options.culprit.resolve()), "bisect", "--test", options.test, "--fresh",
               "--work-dir", str(work), "--format", "json",
               *(f"--cmake-arg={argument}" for argument in options.cmake_arg),
               *(["--pin-test", pinned] if pinned else []),
               *(["--setup", options.setup] if options.setup else [])]
    # A range of one empty commit builds the bad end and nothing else.
    empty = run(["git", "-c", "user.name=bench", "-c", "user.email=bench@example.invalid",
                 "commit-tree", "-p", bad, "-m", "Nothing", f"{bad}^{{tree}}"], clone)
    warm_up = [*culprit, "--good", bad, "--bad", empty]
    cache = Path(run(["ccache", "--get-config", "cache_dir"], work))
    cold = measure(warm_up, clone, cache)
    print(f"cold start  {cold}", flush=True)
    if not options.whole_cache:
        first = json.loads(cold.output)["failures"][0]["verdict"]["probes"][0]
        cache = cache_of_one_build(Path(first["log"]), warm_up, cache, work / "bad-end")

    ours = measure([*culprit, "--good", good, "--bad", bad], clone, copy_of(cache, work / "cache"))
    verdict = json.loads(ours.output)["failures"][0]["verdict"]
    print(f"culprit     {ours}  {verdict['status']} by {verdict.get('proof')}, "
          f"{len(verdict['probes'])} probes: {' '.join(c[:9] for c in verdict['commits'])}",
          flush=True)
    if options.no_baseline:
        return
    log = Path(verdict["probes"][0]["log"])
    script = baseline_script(options, log, pinned)
    run(warm_up, clone, copy_of(cache, work / "cache"))
    source = log.parent.parent.parent / "src"
    run(["git", "checkout", "--quiet", "--force", "--detach", bad], source)
    run(["git", "bisect", "start", bad, good], source)
    theirs = measure(["git", "bisect", "run", "sh", "-c", script], source,
                     copy_of(cache, work / "cache"))
    run(["git", "bisect", "reset"], source)
    named = re.search(r"(\w{9})\w* is the first bad commit", theirs.output)
    print(f"git bisect  {theirs}  {named[1] if named else 'no single commit'}")
    print(f"ratio       {theirs.cpu / ours.cpu:.1f} in CPU time")


if __name__ == "__main__":
    main()
