#!/usr/bin/python3
"""Counts the builders of llvm-zorg whose failures culprit can reproduce on Linux x86-64.

For each builder, `culprit triage` reads what the builder would print, and then a compile error.
So it is the builder's last stage that counts.
This needs Debian's Python, which has Buildbot. Both checkouts are only read.
"""
import argparse
import json
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from zorg_steps import builders_of, logs_of

# Some settings are replayed only for a build failure.
FAILURE = "FAILED: lib/IR/Core.cpp.o\nllvm/lib/IR/Core.cpp:1:1: error: expected a declaration\n"
# They name a program or a place on the bot's machine, or change only how fast or loudly it builds.
OF_THE_MACHINE = re.compile(
    r"COMPILER|LINKER$|LLD$|CCACHE|PREFIX|_DIR$|_PATH$|_ROOT$|ROOT_|SYSROOT|EXECUTABLE|TABLEGEN|"
    r"_JOBS$|JOB_|LIT_ARGS|WERROR|WARNINGS_AS|VERBOSE|_PROGRAM$|^CMAKE_(AR|RANLIB|NM)$|INSTALL|"
    r"EXPORT_COMPILE|APPEND_VC_REV|RPATH|CACHE_FILES|LAUNCHER|COLOR|EXTERNAL_LIT")
OTHER_SYSTEMS = re.compile(r"Windows|macOS|another system")
AMD = re.compile(r"amdgpu|rocm|hip|openmp-offload-(rhel|sles)")


def configuration_of(culprit: Path, builder: str, log: str) -> dict[str, Any]:
    heading = (f"LLVM Buildbot has detected a new failure on builder `{builder}` running on "
               "`worker` while building `llvm`.\n")
    report = json.loads(subprocess.run(
        [culprit, "triage", "-", "--format=json"], input=heading + log + FAILURE, cwd="/",
        text=True, capture_output=True, check=True).stdout)
    return dict(report["origin"].get("configuration", {}))


def what_is_lost(configuration: dict[str, Any]) -> str:
    if not configuration.get("known"):
        return "no cmake command was found in its steps"
    kept = " ".join(configuration.get("kept", []))
    lost = [name for name in configuration.get("dropped", [])
            if not OF_THE_MACHINE.search(name) and f"-D{name}=" not in kept]
    return "culprit does not replay " + ", ".join(lost) if lost else ""


def configure(configuration: dict[str, Any], llvm: Path) -> str:
    """Returns CMake's first error, if there is one."""
    caches = [llvm / re.sub(r"^.*/(?=[\w-]+/cmake/caches/)", "", path)
              for path in configuration.get("cache_files", [])]
    with tempfile.TemporaryDirectory(prefix="culprit-zorg-") as build:
        command = ["cmake", "-G", "Ninja", "-B", build,
                   "-S", str(llvm / ("runtimes" if configuration.get("only_runtimes") else "llvm")),
                   "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++",
                   "-DCMAKE_BUILD_TYPE=Release", *configuration.get("kept", []),
                   *(f"-C{path}" for path in caches)]
        done = subprocess.run(command, capture_output=True, text=True)
    error = " ".join(done.stderr.partition("CMake Error")[2].split())[:200]
    return f"{error}\n  {shlex.join(command)}" if done.returncode != 0 else ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("culprit", type=Path)
    parser.add_argument("zorg", type=Path, help="a checkout of llvm-zorg")
    parser.add_argument("--llvm", type=Path, help="a checkout of llvm-project")
    parser.add_argument("--configure", nargs="+", default=[], metavar="BUILDER",
                        help="run CMake on --llvm, with what was recovered of these builders")
    options = parser.parse_args()
    if options.configure and not options.llvm:
        parser.error("--configure needs --llvm")
    zorg = options.zorg.resolve()
    counts: Counter[str] = Counter()
    for builder in builders_of(zorg):
        name = builder["name"]
        if options.configure and name not in options.configure:
            continue
        try:
            log, elsewhere = "".join(logs_of(builder, zorg)), ""
        except LookupError as script:
            log, elsewhere = "", f"not checked, as the commands of {script} are not in llvm-zorg"
        configuration = configuration_of(options.culprit.resolve(), name, log)
        if options.configure:
            print(f"{name}: {configure(configuration, options.llvm) or 'configured'}", flush=True)
            continue
        lost = elsewhere or what_is_lost(configuration)
        differences = [one for one in configuration.get("unmatched", [])
                       if not ("architecture" in one and configuration.get("host"))]
        is_linux = not OTHER_SYSTEMS.search(" ".join(differences))
        reason = (lost if is_linux else "") or ", ".join(differences)
        print(f"{name}: {reason or 'can be reproduced'}", flush=True)
        for group, is_member in (("all", True), ("Linux", is_linux), ("AMD", AMD.search(name))):
            if is_member:
                counts.update({group: 1, f"{group} recovered": not lost,
                               f"{group} reproduced": not reason})
    for group in ("all", "Linux", "AMD") if counts else ():
        print(f"{group}: {counts[group]} builders, {counts[group + ' recovered']} configurations "
              f"recovered, {counts[group + ' reproduced']} can be reproduced here")


if __name__ == "__main__":
    main()
