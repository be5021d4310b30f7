"""How unsure a model is about a document, which orders the review queue."""

from eventmine.document import Document, Event


def uncertainty(document: Document) -> float:
    """Doubt per sentence. An event or near miss adds 1 at confidence 0.5, and nothing at 0 or 1."""
    events = (each for each in (*document.annotations, *document.near_misses) if isinstance(each, Event))
    doubt = sum(1 - abs(2 * each.confidence - 1) for each in events if each.confidence is not None)
    return doubt / max(len(document.sentences), 1)
