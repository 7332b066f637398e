"""Settings for every test."""

import os
import tempfile

# Tests keep their caches out of the user's home. CLT_CACHE_DIR may name a folder to keep between runs.
_cache = tempfile.TemporaryDirectory(prefix="clt-test-cache-")
os.environ.setdefault("CLT_CACHE_DIR", _cache.name)

# Hundreds of tests start `clt`, and without bytecode each would compile all of it again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
