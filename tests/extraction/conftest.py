import pytest

import eventmine
from eventmine.extraction.config import Config
from eventmine.extraction.training.from_corpus import train
from tests.extraction.pharmacology import corpus


@pytest.fixture(scope="session")
def samples(sample_docs):
    return list(eventmine.read(sample_docs))


@pytest.fixture(scope="session")
def ge():
    return eventmine.load("ge")


@pytest.fixture(scope="session")
def small(samples):
    """A linear model of the samples alone."""
    return train(samples, Config())


@pytest.fixture(scope="session")
def pharmacology():
    return corpus()


@pytest.fixture(scope="session")
def related(pharmacology):
    """A linear model of relations and attributes."""
    return train(pharmacology, Config(tag_entities=False))
