"""Generates the vector intrinsics' declarations, builtins and selectors from `table.yaml`."""
