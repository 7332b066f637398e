"""Checks a case under every timing that one execution cannot speak for, by running it again."""
