import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))  # for the encoders and scripts that these tests share

from shmem_scripts import Job


@pytest.fixture
def job(tmp_path):
    return lambda engine, **keys: Job(tmp_path, engine, **keys)
