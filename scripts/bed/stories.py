"""Faults that can be planted on the bed."""
from .history import BedHistory

SPLITTER = "llvm/lib/Target/AMDGPU/AMDGPUSplitModule.cpp"
SPLIT_TESTS = "llvm/test/tools/llvm-split/AMDGPU"
SPLIT_TEST = f"{SPLIT_TESTS}/kernels-load-balancing.ll"
SPLIT_TOOLS = ("llvm-split", "llvm-dis")


def break_splitting(history: BedHistory) -> str:
    history.replace(SPLITTER, "return a.first < b.first;", "return a.first > b.first;")
    return history.commit("[AMDGPU] Simplify the choice of partition")


def plant_regression(history: BedHistory) -> str:
    """Adds 36 commits, and returns the one that breaks SPLIT_TEST."""
    history.add_harmless(9)
    history.add_constant(SPLITTER)
    history.commit("[AMDGPU] Prepare module splitting for cost limits")
    history.add_harmless(12)
    guilty = break_splitting(history)
    history.add_harmless(13)
    return guilty
