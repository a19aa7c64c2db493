"""The changes behind five real reports, as they are planted on the bed. None is committed here."""
from bed.stories import SPLIT_TESTS, SPLITTER

COMBINE_TESTS = "llvm/test/Transforms/InstCombine/AMDGPU"
UNIFORMITY_TESTS = "llvm/test/Analysis/UniformityAnalysis/AMDGPU"
UNIFORMITY_TEST = """\
# RUN: llc -mtriple=amdgcn-- -run-pass=print-machine-uniformity -o - %s 2>&1 | FileCheck %s
---
name: lane
body: |
  bb.0:
    ; CHECK-LABEL: MachineUniformityInfo for function: @lane
    ; CHECK: DIVERGENT: {{.*}}llvm.amdgcn.workitem.id.x
    %0:_(s32) = G_INTRINSIC intrinsic(@llvm.amdgcn.workitem.id.x)
    S_ENDPGM 0
...
"""
ATTRIBUTOR_TEST = """\
; RUN: opt -mtriple=amdgcn-amd-amdhsa -O3 -S %s | FileCheck %s

; CHECK: attributes #0 = {{.*}} "amdgpu-no-workitem-id-x"
define amdgpu_kernel void @empty() {
  ret void
}
"""
ARGUMENT_CHECKS = """
define i32 @test_argument(i32 inreg %n) {
; CHECK-LABEL: @test_argument(
; CHECK-NEXT:    [[CALL:%.*]] = call i32 @llvm.amdgcn.permlane64.i32(i32 [[N:%.*]])
; CHECK-NEXT:    ret i32 [[CALL]]
;
  %call = call i32 @llvm.amdgcn.permlane64(i32 %n)
  ret i32 %call
}
"""
FOLD_ARGUMENTS = """\
  case Intrinsic::amdgcn_permlane64:
    if (auto *A = dyn_cast<Argument>(II.getArgOperand(0)); A && A->hasInRegAttr())
      return IC.replaceInstUsesWith(II, A);
"""
PRINT_PART = """\
    ModuleAnalysisManager MAM;
    PrintModulePass(nulls()).run(*MPart, MAM);
"""
DECLARATIONS = f"{SPLIT_TESTS}/declarations.ll"
PERMLANE = f"{COMBINE_TESTS}/permlane64.ll"
PIPELINE = "llvm/test/Other/amdgpu-attributes.ll"


def write_no_empty_parts(history):
    history.replace(SPLITTER, "    ModuleCallback(std::move(MPart));",
                    "    if (I == 0 || NumAllFns > 0)\n      ModuleCallback(std::move(MPart));")
    history.replace(DECLARATIONS, "llvm-dis -o - %t1 | FileCheck --check-prefix=CHECK1 %s",
                    "not llvm-dis -o - %t1")


def print_each_part(history):
    path = "llvm/lib/Transforms/Utils/SplitModule.cpp"
    history.replace(path, "#include <algorithm>",
                    '#include "llvm/IRPrinter/IRPrintingPasses.h"\n#include <algorithm>')
    history.replace(path, "    ModuleCallback(std::move(MPart));",
                    PRINT_PART + "    ModuleCallback(std::move(MPart));")


def check_an_argument(history):
    history.write(PERMLANE, history.read(PERMLANE) + ARGUMENT_CHECKS)


def fold_arguments(history):
    history.replace("llvm/lib/Target/AMDGPU/AMDGPUInstCombineIntrinsic.cpp",
                    "  case Intrinsic::amdgcn_permlane64:\n", FOLD_ARGUMENTS)
