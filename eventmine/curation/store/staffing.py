"""How many reviews a document needs, and who is to make them, as the tables say it.

A document has a place for each review that it needs. A place is filled by a review, finished or begun, or promised by
an assignment.
"""

from collections.abc import Set
from enum import StrEnum

from sqlalchemy import Connection, select

from eventmine.curation.store.tables import settings

REVIEWS_NEEDED = "reviews needed"  # the setting
PROJECT_NUMBER = select(settings.c.value).where(settings.c.name == REVIEWS_NEEDED)


class AssignmentKind(StrEnum):
    BY_NAME = "by name"  # the document waits for this curator, whoever else finishes it
    SHARED_OUT = "shared out"  # one of its places, for as long as others have not filled them
    WITHDRAWN = "withdrawn"  # this curator's unfinished review no longer fills a place


def project_number(connection: Connection) -> int:
    """The reviews that a document needs, unless it has a number of its own."""
    return connection.scalar(PROJECT_NUMBER) or 1


def count_places(number: int, finished: Set[str], named: Set[str]) -> int:
    """A document's number of reviews, or more while it waits for curators who were assigned by name."""
    return max(number, len(finished | named)) if named - finished else number
