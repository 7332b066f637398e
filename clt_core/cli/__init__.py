"""Internal: the `clt` command."""
