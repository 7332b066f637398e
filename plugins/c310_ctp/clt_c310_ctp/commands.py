"""Subcommands of `clt`."""
