"""The adapter for ns-3-ub, the Unified Bus simulator."""
