"""Internal: the raw record of an execution."""
