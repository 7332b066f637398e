"""CLT: who sends what to whom in a collective kernel, and what waits for what."""
