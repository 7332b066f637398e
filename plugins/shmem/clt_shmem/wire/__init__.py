"""The bytes that a kernel and an engine exchange. Each module decodes one format, and knows no memory or trace."""
