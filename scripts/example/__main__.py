"""usage: python3 -m example FOLDER

Writes FOLDER/llvm-project, and FOLDER/failure.log from really building and testing its tip.
"""
import sys
from pathlib import Path

from .history import History
from .stories import plant_regression


def main() -> None:
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit(f"{__doc__}FOLDER must not exist yet.")
    folder = Path(sys.argv[1]).resolve()
    history = History(folder / "llvm-project")
    history.git("tag", "last-green")
    guilty = plant_regression(history)
    (folder / "failure.log").write_text(history.build_log(folder / "bot-build"))
    print(f"The history is planted: {guilty[:12]} breaks a test of AMDGPU module splitting.")


main()
