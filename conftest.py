import os
import tempfile

# Tests keep their caches out of the user's home. CLT_CACHE_DIR may name a folder to keep between runs.
_cache = tempfile.TemporaryDirectory(prefix="clt-test-cache-")
os.environ.setdefault("CLT_CACHE_DIR", _cache.name)
