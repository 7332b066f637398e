"""Internal: one case over many sizes, rank counts and block counts."""
