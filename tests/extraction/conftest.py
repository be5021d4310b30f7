import pytest

import eventmine
from eventmine.extraction.training.from_corpus import train


@pytest.fixture(scope="session")
def samples(sample_docs):
    return list(eventmine.read(sample_docs))


@pytest.fixture(scope="session")
def ge():
    return eventmine.load("ge")


@pytest.fixture(scope="session")
def small(samples):
    """A linear model of the samples alone."""
    return train(samples)
