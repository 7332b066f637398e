# A dialect's extension of format version 1. Every later release must read it unchanged.
version: 1
extends: ascend-dav-c220-vec/v1
selectors:
  - {match: "{TELEPORT,PREFETCH}", handler: ignore}
