import pytest
from support.sweeps import write_case


@pytest.fixture
def folder(tmp_path):
    write_case(tmp_path)
    return tmp_path
