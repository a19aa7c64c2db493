"""Faults that can be planted in the example."""
from .history import History

SPLITTER = "llvm/lib/Target/AMDGPU/AMDGPUSplitModule.cpp"
SPLIT_TEST = "llvm/test/tools/llvm-split/AMDGPU/kernels.ll"
COMBINER = "llvm/lib/Transforms/InstCombine/InstructionCombining.cpp"
DOUBLING_TEST = "llvm/test/Transforms/InstCombine/doubling.ll"


def break_splitting(history: History) -> str:
    history.replace(SPLITTER, "Costs[Part] < Costs[Cheapest]", "Costs[Part] <= Costs[Cheapest]")
    return history.commit("[AMDGPU] Simplify the choice of partition")


def plant_regression(history: History) -> str:
    """Adds 36 commits, and returns the one that breaks SPLIT_TEST."""
    history.add_harmless(9)
    history.add_constant(SPLITTER)
    history.commit("[AMDGPU] Prepare module splitting for cost limits")
    history.add_harmless(12)
    guilty = break_splitting(history)
    history.add_harmless(13)
    return guilty


def fold_only_if(history: History, condition: str) -> str:
    """Makes DOUBLING_TEST fail wherever the C++ expression is false."""
    history.replace(COMBINER, "  Instruction.replace(",
                    f"  if (!({condition}))\n    return;\n  Instruction.replace(")
    return history.commit("[InstCombine] Guard the fold")
