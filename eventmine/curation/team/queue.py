"""Which document a curator reviews next."""

from eventmine.curation.queries.collection import MIXED as ORDER
from eventmine.curation.queries.collection import next_document

__all__ = ["ORDER", "next_document"]
