; RUN: llvm-split -o %t %s -j 2 -mtriple amdgcn-amd-amdhsa
; RUN: FileCheck --check-prefix=CHECK0 %s < %t0
; RUN: FileCheck --check-prefix=CHECK1 %s < %t1

; CHECK0: define amdgpu_kernel void @large
; CHECK1: define amdgpu_kernel void @small
; CHECK1: define amdgpu_kernel void @tiny

define amdgpu_kernel void @large(i32 %n) {
  %a = mul i32 %n, 3
  %b = add i32 %a, 1
  ret void
}

define amdgpu_kernel void @small() {
  ret void
}

define amdgpu_kernel void @tiny() {
  ret void
}
