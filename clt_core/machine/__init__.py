"""Internal: runs every core of every rank together over one memory."""
