"""Which experts each token goes to: read from a file or drawn, and then placed on ranks."""
