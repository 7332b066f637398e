"""Internal: the built-in checks, registered like any plugin."""
