"""These tests start from `ge`, whatever a new workspace's model is."""

import pytest

from eventmine.curation.retraining import versions
from eventmine.curation.workspace import Workspace


@pytest.fixture
def workspace(workspace):
    versions.activate(workspace, "ge")
    return workspace


@pytest.fixture
def local():
    """A workspace on SQLite alone."""
    with Workspace() as workspace:
        versions.activate(workspace, "ge")
        yield workspace
