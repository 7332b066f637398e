"""Internal: global memory with the history of its flags, local buffers and scalar caches."""
