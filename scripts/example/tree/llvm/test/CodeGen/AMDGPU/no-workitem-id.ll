; RUN: opt -S -mtriple=amdgcn-amd-amdhsa -passes=instcombine,amdgpu-attributor %s | FileCheck %s

; CHECK: @empty() "amdgpu-no-workitem-id-x"
define amdgpu_kernel void @empty() {
  ret void
}
