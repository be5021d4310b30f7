"""The store's tests run on SQLite and, where a server is given, on PostgreSQL."""

import os
import secrets

import pytest
from sqlalchemy import create_engine, make_url

from eventmine.curation.workspace import Workspace
from tests.curation.examples import Curator, add_paper

# For the many or slow cases of a test whose queries another test runs on PostgreSQL.
sqlite_only = pytest.mark.parametrize("new_url", ["sqlite"], indirect=True)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def new_url(request):
    """Makes an empty database and gives its URL, which is None for SQLite."""
    if request.param == "sqlite":
        yield lambda: None
        return
    server = make_url(os.environ["EVENTMINE_TEST_POSTGRES"])
    engine = create_engine(
        server.set(drivername="postgresql+psycopg"), isolation_level="AUTOCOMMIT", client_encoding="utf8"
    )
    names = []

    def create():
        names.append(f"eventmine_{secrets.token_hex(6)}")
        connection.exec_driver_sql(f"CREATE DATABASE {names[-1]} ENCODING 'UTF8' TEMPLATE template0")
        return server.set(database=names[-1]).render_as_string(hide_password=False)

    with engine.connect() as connection:
        yield create
        for name in names:
            connection.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    engine.dispose()


@pytest.fixture
def workspace(tmp_path, new_url, monkeypatch):
    """Commands that a test runs open this workspace too."""
    monkeypatch.setenv("EVENTMINE_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.setenv("EVENTMINE_DATABASE_URL", new_url() or "")
    with Workspace() as workspace:
        yield workspace


@pytest.fixture
def ana(workspace):
    """A curator at work on the example paper."""
    add_paper(workspace)
    return Curator(workspace, "Ana")


@pytest.fixture
def ben(workspace, ana):
    return Curator(workspace, "Ben")
