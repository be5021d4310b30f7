import pytest

from eventmine.curation.retraining import versions
from eventmine.curation.workspace import Workspace


@pytest.fixture
def local():
    """A workspace on SQLite alone, whose active model is `ge`."""
    with Workspace() as workspace:
        versions.activate(workspace, "ge")
        yield workspace
