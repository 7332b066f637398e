# A topology of format version 1. Every later release must read it unchanged.
version: 1
topology: switch
bandwidth: 200Gbps
latency: 35ns
priority: 3
nodes: [{node: 2, io_die: 1, sllc: 0}, 0..1]
