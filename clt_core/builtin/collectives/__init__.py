"""The collectives that every case can expect."""
