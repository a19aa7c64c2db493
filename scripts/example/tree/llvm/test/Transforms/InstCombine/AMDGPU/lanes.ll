; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -passes=instcombine %s | FileCheck %s

; CHECK-LABEL: @constant
; CHECK-NEXT: freeze i32 7
define i32 @constant() {
  %v = call i32 @llvm.amdgcn.readfirstlane(i32 7)
  ret i32 %v
}
