"""Estimates how long a run takes on a system that a plugin or a user describes. It knows no system itself."""
