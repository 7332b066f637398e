"""The Ascend C310 vector core for CLT: dialect, decoders, HCCL profiles and workloads."""
