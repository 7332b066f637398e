"""Mutation testing of `clt check` against a brute-force oracle. See docs/checks.md."""
