"""The bed: real LLVM 19 source whose tools build in seconds. See docs/real-llvm.md."""
