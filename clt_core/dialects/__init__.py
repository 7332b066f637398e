"""Internal: loads dialect files, and finds the handler for each intrinsic."""
