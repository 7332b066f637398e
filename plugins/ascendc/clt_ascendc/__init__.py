"""Compiles Ascend C to LLVM IR with a stock clang."""
