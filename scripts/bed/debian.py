"""What the bed takes from Debian: packages, LLVM's source, and the patches to it."""
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Sequence

INSTALLED = Path("/usr/lib/llvm-19")
# Debian's other patches are about packaging.
COMPILED = ("lib", "include", "ELF")


def install(packages: Sequence[str]) -> None:
    subprocess.run([Path(__file__).parent.parent / "install-packages", *packages], check=True,
                   stdout=sys.stderr)


def version() -> str:
    return subprocess.check_output(["dpkg-query", "-W", "-f", "${Version}", "llvm-19-dev"],
                                   text=True)


def download_source(folder: Path) -> None:
    """apt gets lists of its own, so that the system's stay as they are."""
    (folder / "lists/partial").mkdir(parents=True, exist_ok=True)
    (folder / "parts").mkdir(exist_ok=True)
    for sources in (Path("/etc/apt/sources.list"), Path("/etc/apt/sources.list.d/debian.sources")):
        if sources.exists():
            (folder / "parts" / sources.name).write_text(
                re.sub(r"(?m)^(Types: )?deb(?=\s)( deb-src)?", r"\1deb-src", sources.read_text()))
    apt = ["apt-get", "-qq", "-o", "Dir::Etc::sourcelist=/dev/null",
           "-o", f"Dir::Etc::sourceparts={folder}/parts", "-o", f"Dir::State::lists={folder}/lists",
           "-o", "Dir::Cache::pkgcache=", "-o", "Dir::Cache::srcpkgcache="]
    subprocess.run([*apt, "update"], check=True, stdout=sys.stderr)
    subprocess.run([*apt, "source", "--download-only", f"llvm-toolchain-19={version()}"],
                   cwd=folder, check=True, stdout=subprocess.DEVNULL)


def unpack(download: Path, source: Path, folders: Sequence[str], left_out: Sequence[str]) -> None:
    """The source is patched as Debian's objects were: a file compiled here must agree with them."""
    subprocess.run(["tar", "-xf", next(download.glob("*.orig.tar.xz")), "-I", "xz -T0",
                    "-C", source, "--strip-components=1", "--no-same-owner", "--wildcards",
                    "--anchored", "--no-wildcards-match-slash",
                    *(f"--exclude=*/{path}" for path in left_out),
                    *(f"*/{folder}" for folder in folders)], check=True)
    patterns = [f"{folder}/{part}/*" for folder in folders for part in COMPILED]
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["tar", "-xf", next(download.glob("*.debian.tar.xz")), "-C", scratch],
                       check=True)
        patches = Path(scratch, "debian/patches")
        for name in re.findall(r"(?m)^[^#\s]+", (patches / "series").read_text()):
            subprocess.run(["git", "apply", "--whitespace=nowarn", "--allow-empty",
                            *(f"--include={pattern}" for pattern in patterns), patches / name],
                           cwd=source, check=True)
