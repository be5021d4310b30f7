import pytest

from tests.remote.server.running import serving


@pytest.fixture(scope="session")
def server():
    with serving() as server:
        yield server
