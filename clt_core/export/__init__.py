"""Internal: the built-in exporters, registered like any plugin."""
