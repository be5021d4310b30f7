import doctest

from eventmine.extraction import model


def test_the_docstrings_examples_run():
    failed, attempted = doctest.testmod(model)
    assert attempted > 0 and failed == 0
