"""Internal: files, the disk cache and YAML; nothing here knows a kernel."""
