"""Internal: what the cores did becomes the trace, the source view and the request flow."""
