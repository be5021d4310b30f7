from eventmine.curation.importing import add_documents
from eventmine.curation.queries.statements import StatementFilter, evidence, list_statements
from eventmine.curation.team.assignments import set_reviews_needed
from eventmine.curation.workspace import Workspace
from eventmine.ui.statements.place import Walk
from tests.curation.examples import claim


def test_a_rejection_that_waits_for_other_reviews_moves_on(tmp_path):
    with Workspace(tmp_path) as workspace:
        add_documents(workspace, [claim(name, "MDM2", "degradation", "p53") for name in "ab"], "ada")
        set_reviews_needed(workspace, 2)
        walk, key = Walk(workspace, "ada", StatementFilter(), "papers"), list_statements(workspace).rows[0].key
        walk.open(0, key)
        walk.decide(walk.place, evidence(workspace, key).rows[0], accept=False)
        assert evidence(workspace, key).rows[walk.place.sentence].document == "b"
        assert walk.message.endswith("once the document has all its reviews.")
