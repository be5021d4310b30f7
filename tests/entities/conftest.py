import pytest

from eventmine.entities.tagger import Tagger


@pytest.fixture(scope="package")
def tagger():
    return Tagger.load()
