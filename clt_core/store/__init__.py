"""Internal: run directories, written atomically and loaded back."""
