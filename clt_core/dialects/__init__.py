"""Internal: dialect files, and the chip-neutral handlers that they bind to selectors."""
