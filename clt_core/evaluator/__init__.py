"""Internal: each function becomes Python once, and each core runs it as a generator."""
