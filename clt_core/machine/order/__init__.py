"""Internal: what the hardware orders after what, while the kernel runs."""
