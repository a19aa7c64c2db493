"""Writes what Serve.cpp reads: the outputs that a stage has ready, and a record for each.

A record's first line is the command, its second lists the configuration macros that the inputs
mention, and each further line is an input, below src/ or build/.
"""
import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Callable, Iterable, Iterator, Sequence

from .debian import INSTALLED

# These decide only which symbols a shared library exports.
VISIBILITY = {"LLVM_BUILD_LLVM_DYLIB", "LLVM_BUILD_SHARED_LIBS"}
LIBRARY = re.compile(r"CMakeFiles/(?:obj\.)?([^/]+)\.dir/")
MACRO = re.compile(rb"\b[A-Z][A-Z0-9_]+\b")


def after(flag: str, command: Sequence[str]) -> str:
    return command[command.index(flag) + 1]


def rules_in(depfile: str) -> Iterator[tuple[str, list[str]]]:
    for rule in depfile.replace("\\\n", " ").splitlines():
        output, _, inputs = rule.partition(":")
        yield output, inputs.split()


class Recorder:
    """`stage` holds a configured build/ of `source`."""

    def __init__(self, source: Path, stage: Path) -> None:
        self.source, self.stage, self.build = source, stage, stage / "build"
        self.macros = {name for template in source.glob("*/include/*/Config/*config.h.cmake")
                       for name in re.findall(r"#\s*(?:cmake)?define(?:01)? +(\w+)",
                                              template.read_text())} - VISIBILITY
        self.place = functools.cache(self.placed)
        self.mentions = functools.cache(self.mentioned_in)

    def placed(self, path: str) -> str:
        """An input's name in a record. The system's headers have none."""
        whole = Path(os.path.normpath(self.build / path))
        for root, name in ((self.build, "build"), (self.source, "src")):
            if whole.is_relative_to(root):
                return f"{name}/{whole.relative_to(root)}"
        return ""

    def mentioned_in(self, name: str) -> set[str]:
        generated = name.startswith("build/")
        if generated and name.endswith("config.h") or name.endswith(".td"):
            return set()
        text = ((self.stage if generated else self.source.parent) / name).read_bytes()
        return self.macros & {word.decode() for word in set(MACRO.findall(text))}

    def record(self, command: Sequence[str], inputs: Iterable[str], ready: Path) -> None:
        names = sorted({self.place(path) for path in inputs} - {""})
        macros = sorted({macro for name in names for macro in self.mentions(name)})
        neutral = " ".join(word for word in command if not re.fullmatch(r"-D\w+_EXPORTS", word))
        neutral = neutral.replace(str(self.build), "@build").replace(str(self.source), "@src")
        output, record = (self.stage / kind / after("-o", command)
                          for kind in ("outputs", "records"))
        for path in (output, record):
            path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(ready, output)
        record.write_text("\n".join([neutral, f" {' '.join(macros)} ", *names, ""]))

    def record_all(self, is_known: Callable[[str], bool]) -> None:
        """Records the objects that Debian has, and the TableGen output that they need."""
        edges = json.loads(subprocess.check_output(["ninja", "-C", self.build, "-t", "compdb"]))
        objects, libraries, tables = {}, set(), []
        for edge in edges:
            if tool := re.search(r"/bin/(?:llvm|clang)-tblgen ([^&]*)", edge["command"]):
                tables.append(shlex.split(tool[1]))
            elif edge["file"].endswith((".c", ".cpp")) and not is_known(edge["output"]):
                if (owner := LIBRARY.search(edge["output"])) and (
                        ready := self.unpacked(owner[1]) / Path(edge["output"]).name).exists():
                    objects[edge["output"]] = shlex.split(edge["command"])[1:], ready
                    libraries.add(owner[0].split("/")[1].removesuffix(".dir"))

        subprocess.run(["ninja", "-C", self.build, "--quiet", "-d", "keepdepfile",
                        *(f"cmake_object_order_depends_target_{name}" for name in libraries)],
                       check=True, stdout=sys.stderr)
        for command in tables:
            output = after("-o", command)
            if (self.build / output).exists() and not is_known(output):
                _, included = next(rules_in((self.build / after("-d", command)).read_text()))
                self.record(command, [*included, *(word for word in command
                                                   if word.endswith(".td"))],
                            Path(shutil.copy(self.build / output, self.stage / "table")))

        database = self.stage / "objects.json"
        database.write_text(json.dumps([
            {"directory": str(self.build), "arguments": command, "file": command[-1]}
            for command, _ in objects.values()]))
        scan = subprocess.check_output(
            ["clang-scan-deps-19", f"--compilation-database={database}"], text=True)
        for output, inputs in rules_in(scan):
            command, ready = objects[output]
            self.record(command, inputs, ready)
        database.unlink()
        shutil.rmtree(self.stage / "unpacked")

    def unpacked(self, library: str) -> Path:
        """A folder of the library's objects, without any that has the same name as another."""
        folder, archive = self.stage / "unpacked" / library, INSTALLED / f"lib/lib{library}.a"
        if not folder.exists() and archive.exists():
            folder.mkdir(parents=True)
            subprocess.run(["ar", "x", archive], cwd=folder, check=True)
            names = subprocess.check_output(["ar", "t", archive], text=True).split()
            for name in {name for name in names if names.count(name) > 1}:
                (folder / name).unlink()
        return folder
