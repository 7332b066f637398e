"""Internal: runs the checks over the timings of a kernel, and words what they find."""
