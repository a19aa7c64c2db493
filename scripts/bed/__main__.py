"""Makes the bed of real LLVM source unless it is there, and prints its folder."""
import argparse
import subprocess
import sys

from .making import STAGES, Bed


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/make-bed", description=__doc__)
    parser.add_argument("stage", nargs="?", default="llvm", choices=[one.name for one in STAGES],
                        help="'clang' adds Clang, lld and the X86 back end")
    try:
        print(Bed(parser.parse_args().stage).folder)
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"The bed is not ready, and the next run will go on with it: {error}")


main()
