"""The Ascend C220 vector core for CLT: dialect, decoders, HCOMM profile and workloads."""
