"""Subcommands for simulators and reports."""
