"""Recovers the requests that C220 HCOMM kernels post to a send queue."""
