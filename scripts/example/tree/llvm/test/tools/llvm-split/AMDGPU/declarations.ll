; RUN: llvm-split -o %t %s -j 2 -mtriple amdgcn-amd-amdhsa
; RUN: FileCheck %s < %t0
; RUN: opt %t1

; CHECK: declare void @A

declare void @A()
