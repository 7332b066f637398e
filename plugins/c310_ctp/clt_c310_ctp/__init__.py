"""Recovers the CTP requests of C310 kernels, with their evidence."""
