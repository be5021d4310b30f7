"""Decides one sentence of a merged statement, as an edit of the curator's review of its document."""

from eventmine.curation import edits, reviews
from eventmine.curation.editing.annotation_set import StaleEdit
from eventmine.curation.queries.hits import Hit
from eventmine.curation.queries.statement_index import digest, key_of
from eventmine.curation.store.records import load_record
from eventmine.curation.workspace import Workspace


def is_held_back(workspace: Workspace, hit: Hit) -> bool:
    """Whether the sentence stays as it is for everyone, whatever is decided, until its document has all its reviews."""
    with workspace.reading() as connection:
        return load_record(connection, hit.document).is_held_back


def decide(workspace: Workspace, curator: str, key: str, hit: Hit, accept: bool) -> reviews.Outcome:
    """Accept or reject the statement with this key in a sentence of its evidence.

    It is looked for by what it says, since the curator's own review may have other ids than the settled version.
    """
    view = reviews.view(workspace, hit.document, curator)
    for statement in view.statements:
        in_sentence = view.sentence_of(statement.annotations[0]) == hit.number
        if (
            in_sentence
            and str(statement) == hit.type
            and digest(key_of(statement)) == key
            and view.is_pending(statement)
        ):
            own_key = edits.statement_key(statement)
            edit = edits.AcceptStatements((own_key,)) if accept else edits.RejectStatement(own_key)
            return reviews.apply(workspace, hit.document, curator, edit, view.revision)
    raise StaleEdit(f"Your review of {hit.document} has this decided already, or says something else. Open it to see.")
