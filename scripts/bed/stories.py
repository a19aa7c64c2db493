"""Faults that can be planted on the bed."""
from dataclasses import dataclass
from typing import Iterable, Sequence

from .history import BedHistory

SPLITTER = "llvm/lib/Target/AMDGPU/AMDGPUSplitModule.cpp"
SPLIT_TESTS = "llvm/test/tools/llvm-split/AMDGPU"
SPLIT_TEST = f"{SPLIT_TESTS}/kernels-load-balancing.ll"
SPLIT_TOOLS = ("llvm-split", "llvm-dis")
LIT_TOOLS = ("FileCheck", "count", "not", "llvm-config")


@dataclass
class Fault:
    """An edit to one source file, and a real test that only it breaks."""
    subject: str
    path: str
    old: str
    new: str
    test: str
    tools: Sequence[str] = ("opt",)

    def plant(self, history: BedHistory) -> str:
        history.replace(self.path, self.old, self.new)
        return history.commit(self.subject)


FAULTS = {
    "splitting": Fault("[AMDGPU] Simplify the choice of partition", SPLITTER,
                       "return a.first < b.first;", "return a.first > b.first;",
                       SPLIT_TEST, SPLIT_TOOLS),
    "attributor": Fault("[AMDGPU] Shorten an attribute",
                        "llvm/lib/Target/AMDGPU/AMDGPUAttributor.cpp",
                        'get(Ctx, "amdgpu-no-agpr")', 'get(Ctx, "amdgpu-no-acc")',
                        "llvm/test/CodeGen/AMDGPU/amdgpu-attributor-no-agpr.ll"),
    "uniformity": Fault("[Analysis] Simplify the start of the analysis",
                        "llvm/lib/Analysis/UniformityAnalysis.cpp",
                        "if (TTI->isSourceOfDivergence(&Arg))", "if (Arg.hasInRegAttr())",
                        "llvm/test/Analysis/UniformityAnalysis/AMDGPU/kernel-args.ll"),
    "InstCombine": Fault("[AMDGPU] Fold fewer operands",
                         "llvm/lib/Target/AMDGPU/AMDGPUInstCombineIntrinsic.cpp",
                         "  case Intrinsic::amdgcn_permlane64:\n",
                         "  case Intrinsic::amdgcn_permlane64:\n    if (II.hasOneUse())\n"
                         "      break;\n",
                         "llvm/test/Transforms/InstCombine/AMDGPU/permlane64.ll"),
    "IR": Fault("[IR] Tidy the writer (NFC)", "llvm/lib/IR/AsmWriter.cpp",
                'Out << "declare";', 'Out << "extern";', f"{SPLIT_TESTS}/declarations.ll",
                SPLIT_TOOLS),
}
TEST_FOLDERS = sorted({fault.test.rsplit("/", 1)[0] for fault in FAULTS.values()})
# Edits to the splitter's functions for indirect calls and large kernels, which the test of the
# fault in lib/IR never runs.
DECOYS = [("    if (canBeIndirectlyCalled(Fn))\n", "    if (!Fns.contains(&Fn) && "
           "canBeIndirectlyCalled(Fn))\n"),
          ("if (Total.empty())", "if (Total.size() == 0)"),
          ("unsigned NumCommon = 0;", "size_t NumCommon = 0;")]


def plant_faults(history: BedHistory, names: Iterable[str],
                 headers: Sequence[str] = ()) -> dict[str, str]:
    """Adds 40 commits in a seeded order: these faults, the decoys, one for each of the headers,
    and harmless ones. Returns each fault's commit."""
    steps: list[object] = [*((name, FAULTS[name]) for name in names),
                           *([old, new] for old, new in DECOYS), *headers]
    steps += [None] * (40 - len(steps))
    history.random.shuffle(steps)
    guilty = {}
    for step in steps:
        if isinstance(step, tuple):
            guilty[step[0]] = step[1].plant(history)
        elif isinstance(step, list):
            history.replace(SPLITTER, *step)
            history.commit("[AMDGPU] Adjust the dependencies of kernels in module splitting")
        elif isinstance(step, str):
            history.write(step, f"{history.read(step)}#define RESERVED_{history.count}\n")
            history.commit("Reserve a macro")
        else:
            history.add_harmless(1)
    return guilty


def plant_regression(history: BedHistory) -> str:
    """Adds 36 commits, and returns the one that breaks SPLIT_TEST."""
    history.add_harmless(9)
    history.add_constant(SPLITTER)
    history.commit("[AMDGPU] Prepare module splitting for cost limits")
    history.add_harmless(12)
    guilty = FAULTS["splitting"].plant(history)
    history.add_harmless(13)
    return guilty


def plant_large_commit(history: BedHistory) -> str:
    """One commit of 13 hunks in four files, of which one breaks SPLIT_TEST. Its neighbours in the
    same function compile only together."""
    header, support = "llvm/include/llvm/Support/Valgrind.h", "llvm/lib/Support/Valgrind.cpp"
    for old, new in (
            *DECOYS,
            ("  Partitions.resize(NumParts);\n",
             "  const unsigned PartCount = NumParts;\n  Partitions.resize(PartCount);\n"),
            ("  for (unsigned I = 0; I < NumParts; ++I)\n    BalancingQueue",
             "  for (unsigned I = 0; I < PartCount; ++I)\n    BalancingQueue"),
            ("--Partitioning Starts--", "-- Partitioning starts --"),
            ("keep the partitions more or\n", "keep them more or\n"),
            ("    if (!FWD.Dependencies.empty()) {", "    if (FWD.Dependencies.size() > 0) {")):
        history.replace(SPLITTER, old, new)
    history.replace(header, "  bool RunningOnValgrind();\n",
                    "  bool RunningOnValgrind();\n  bool RunningNatively();\n")
    history.write(support, history.read(support) +
                  "\nbool llvm::sys::RunningNatively() { return !RunningOnValgrind(); }\n")
    probability = "llvm/lib/Support/BranchProbability.cpp"
    history.replace(probability, '"?%"', '"? %"')
    history.add_constant(probability)
    history.replace(SPLITTER, FAULTS["splitting"].old, FAULTS["splitting"].new)
    return history.commit("[AMDGPU] Rework the balancing of partitions")
