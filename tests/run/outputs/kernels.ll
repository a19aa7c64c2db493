; The .s files beside this one are what 'llc -mcpu=gfx90a' of each release prints for it.
target triple = "amdgcn-amd-amdhsa"

@shared = addrspace(3) global [64 x i32] undef

define void @leaf() noinline {
  call void asm sideeffect "", "~{v40}"()
  ret void
}

define amdgpu_kernel void @wide(ptr addrspace(1) %name) {
  call void asm sideeffect "", "~{v96},~{a3},~{s20}"()
  store volatile i32 1, ptr addrspace(3) @shared
  ret void
}

define amdgpu_kernel void @spills(ptr addrspace(1) %out) {
  %kept = call i32 asm sideeffect "", "=s"()
  call void asm sideeffect "", "~{s[0:31]},~{s[32:63]},~{s[64:95]},~{s[96:99]},~{s[100:101]},~{vcc}"()
  call void asm sideeffect "", "s"(i32 %kept)
  ret void
}

define amdgpu_kernel void @calls() {
  call void @leaf()
  ret void
}
