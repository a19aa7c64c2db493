"""usage: python3 -m bed.demo FOLDER

Writes FOLDER/src, a clone of the bed with a planted regression, and FOLDER/failure.log from really
building and testing its tip.
"""
import sys
from pathlib import Path

from .history import BedHistory, Bot
from .making import Bed
from .stories import SPLIT_TEST, SPLIT_TESTS, SPLIT_TOOLS, plant_regression


def main() -> None:
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit(f"{__doc__}FOLDER must not exist yet.")
    folder = Path(sys.argv[1]).resolve()
    history = BedHistory(folder / "src", Bed(), [SPLIT_TESTS])
    history.git("tag", "last-green")
    guilty = plant_regression(history)
    print(f"The history is planted on real LLVM 19: {guilty[:12]} breaks AMDGPU module splitting.",
          flush=True)
    (folder / "failure.log").write_text(
        Bot(history, folder / "bot-build").log(SPLIT_TOOLS, SPLIT_TEST))


main()
