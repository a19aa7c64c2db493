"""Generates a small repository laid out like llvm-project, with a planted history."""
