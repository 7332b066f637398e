"""Internal: what a read may see, and how a core waits. docs/waits.md explains the model."""
