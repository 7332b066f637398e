"""Internal: a file of LLVM IR becomes a StaticKernelIR."""
