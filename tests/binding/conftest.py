import pytest
from support.cases import Workspace


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """Shared, so that LLVM reads the module once. The folder's name is not ASCII, as users' often are not."""
    folder = tmp_path_factory.mktemp("cases") / "内核 é"
    folder.mkdir()
    return Workspace(folder)
