"""What a builder of llvm-zorg would print about its configuration, found without running a build.

A builder's steps are rendered as its master would. A step that starts one of llvm-zorg's scripts
gets a dry run in a scratch folder, where every program but a few that only print is a no-op.
"""
import importlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Iterator

PRINTING = ("dirname", "basename", "readlink", "realpath", "nproc", "uname", "tr", "cut", "bash")
SHELL_START = """set() { case $1 in --) builtin set "$@" ;; esac; }
cd() { builtin cd "$@" 2>/dev/null; :; }
pushd() { :; }; popd() { :; }; exit() { :; }; trap() { :; }
command_not_found_handle() { :; }
which() { [[ $1 == cmake ]] && echo printed_cmake; }
printed_cmake() { echo "+ cmake ${*@Q}" >&2; }
cmake() { printed_cmake "$@"; }
"""
PYTHON_START = """import os, runpy, subprocess, sys
from unittest import mock
sys.argv = sys.argv[1:]
sys.path.insert(0, os.path.dirname(sys.argv[0]))
def call(command, **options):
    if any(word.endswith(".sh") for word in command):
        script = next(word for word in command if word.endswith(".sh"))
        subprocess.run(["bash", script], env=options.get("env"))
    return 0
subprocess.call = subprocess.check_call = call
subprocess.check_output = mock.Mock(return_value=b"")
runpy.run_path(sys.argv[0], run_name="__main__")
"""


def builders_of(zorg: Path) -> list[dict[str, Any]]:
    sys.path[:0] = [str(zorg), str(zorg / "buildbot/osuosl/master")]
    return list(importlib.import_module("config.builders").all)


def render(value: Any, builder: str) -> Any:
    """None where it needs more of a running build than its name and its worker's system."""
    properties = importlib.import_module("buildbot.process.properties").Properties(
        builddir="/bot", buildername=builder, jobs=2, got_revision="0", revision="0")
    worker = SimpleNamespace(worker_system="posix", path_module=os.path)
    properties.build = SimpleNamespace(workerforbuilder=SimpleNamespace(worker=worker),
                                       path_module=os.path, worker=worker)
    results: list[Any] = []
    properties.render(value).addCallbacks(results.append, lambda _: None)
    return results[0] if results else None


def dry_run(script: Path, arguments: list[str], environment: dict[str, str]) -> str:
    with tempfile.TemporaryDirectory(prefix="culprit-zorg-") as scratch:
        folder = Path(scratch)
        # Scripts take the folders above theirs for the worker's.
        build = folder / "worker/builder/build"
        for made in (folder / "bin", build):
            made.mkdir(parents=True)
        for name in PRINTING:
            (folder / "bin" / name).symlink_to(shutil.which(name) or name)
        (folder / "start").write_text(SHELL_START)
        start = ["bash"] if script.suffix == ".sh" else [sys.executable, "-B", "-c", PYTHON_START]
        try:
            output = subprocess.run(
                [*start, str(script), *arguments], cwd=build, timeout=10,
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                env={**environment, "PATH": str(folder / "bin"), "HOME": scratch,
                     "BASH_ENV": str(folder / "start")}).stdout
        except subprocess.TimeoutExpired as expired:
            output = expired.stdout or b""
        # The rest is what the scripts make of programs that did nothing.
        return "".join(re.findall(r"(?m)^(?:@@@BUILD_STEP|\+ cmake|Running:).*\n", output.decode()))


def logs_of(builder: dict[str, Any], zorg: Path) -> Iterator[str]:
    """Raises LookupError for a script whose work is not done in llvm-zorg."""
    name = builder["name"]
    for step in builder["factory"].steps:
        given = step.kwargs
        command = render(given.get("command"), name) or []
        if "definitions" in given or "options" in given:
            definitions = render(given.get("definitions"), name) or {}
            command = ["cmake", *(f"-D{key}={value}" for key, value in definitions.items()),
                       *(render(given.get("options"), name) or []),
                       render(given.get("path"), name) or "."]
        words = command.split() if isinstance(command, str) else list(map(str, command))
        scripts = [word for word in words[:2]
                   if re.search(r"/annotated/|/sanitizers/|/ci/|^/buildbot/", word)]
        if not scripts:
            yield f"@@@BUILD_STEP {render(given.get('name'), name)}@@@\n argv: {command!r}\n"
            continue
        script = zorg / re.sub(r"^.*?(?=zorg/buildbot/)", "", scripts[0].replace("llvm-zorg", ""))
        # Those in premerge/ only hand the build to a cluster.
        if script.parent.parent != zorg / "zorg/buildbot/builders" or not script.exists():
            raise LookupError(scripts[0])
        environment = {key: str(value)
                       for key, value in (render(given.get("env"), name) or {}).items()}
        yield dry_run(script, words[words.index(scripts[0]) + 1:],
                      {"BUILDBOT_REVISION": "0", **environment, "BUILDBOT_BUILDERNAME": name})
