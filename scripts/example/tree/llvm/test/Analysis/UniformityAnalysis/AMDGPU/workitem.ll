; RUN: opt -mtriple=amdgcn-- -passes='print<uniformity>' %s | FileCheck %s

; CHECK: UniformityInfo for function: @lane
; CHECK: DIVERGENT: %id
define i32 @lane() {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  ret i32 %id
}
