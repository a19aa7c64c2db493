; RUN: opt -S -passes=instcombine %s | FileCheck %s

; CHECK: shl i32 %n, 1
define i32 @twice(i32 %n) {
  %v = mul i32 %n, 2
  ret i32 %v
}
