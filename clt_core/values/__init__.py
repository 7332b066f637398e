"""What registers and memory hold: bits that may be unknown, and ranges that may be symbolic."""
