import time

from eventmine.remote.server.inception.curated import CuratedCas
from eventmine.remote.server.inception.lessons import Skill, WorkSoFar, lessons
from eventmine.remote.server.inception.protocol import SentCas
from eventmine.schema import Schema
from tests.remote.server.inception.project import ARC, SPAN, Text, labels, predict, train, types
from tests.remote.server.running import serving

SCHEMA = Schema(frozenset({"Protein"}), events={"Binding": {}})
NAMES = ["STAT3", "TRAF2", "CD40", "MDM2", "SMAD4", "GATA3", "FOXP3", "JAK2"]


def lessons_of(*texts):
    sent = [SentCas(xmi=text.cas.to_xmi()) for text in texts]
    documents, skills = lessons([WorkSoFar.of(CuratedCas.read(cas, types().to_xml(), SCHEMA)) for cas in sent])
    complete = [[document.text[start:end] for start, end in document.coverage.complete] for document in documents]
    return documents, complete, skills


def test_only_sentences_that_a_curator_has_passed_say_what_is_wrong():
    texts = [Text("A is here. Skipped. B is here.", changed) for changed in (2, 1)]
    for text in texts:
        for name in "AB":
            text.mark(SPAN, name, label="Protein")
    _, complete, skills = lessons_of(*texts, Text("Not begun."))
    assert complete == [["A is here."], ["A is here.", "B is here."]]
    assert skills == {Skill.ENTITIES}


def test_an_event_that_is_half_built_or_not_reached_teaches_nothing():
    text = Text("A binds. B sticks. C is here. D clings. E adheres.")
    proteins = {name: text.mark(SPAN, name, label="Protein") for name in "ABCDE"}
    triggers = {word: text.mark(SPAN, word, label="Binding") for word in ("binds", "sticks", "clings")}
    text.relate(triggers["binds"], proteins["A"], "Theme")
    text.relate(triggers["clings"], proteins["D"], "Theme")

    [document], [complete], skills = lessons_of(text)
    assert [span.text for span in document.spans if span.type == "Binding"] == ["binds", "clings"]
    assert complete == ["A binds.", "C is here."]
    assert skills == set(Skill)


def test_an_annotation_with_no_label_yet_teaches_nothing():
    text = Text("A is by B. C is here. D is here.")
    for name, label in zip("ABCD", ["Protein", None, "Protein", "Protein"], strict=True):
        text.mark(SPAN, name, label=label)
    [document], [complete], _ = lessons_of(text)
    assert [entity.text for entity in document.entities] == ["A", "C", "D"]
    assert complete == ["C is here."]


def annotated(name):
    text = Text(f"We saw glimmering of {name} in cells. The cells were kept warm with albumin.")
    text.relate(text.mark(SPAN, "glimmering", label="Glimmer"), text.mark(SPAN, name, label="Protein"), "Theme")
    return text


def wait_for_training(server, runs):
    while server.log.count("INCEpTION project") < runs:
        assert server.process.poll() is None
        time.sleep(0.2)
    return server.log.splitlines()[-1]


def test_a_project_learns_in_the_background_for_itself_alone_and_for_good(tmp_path):
    texts, new = [annotated(name) for name in NAMES], Text("There was glimmering of STAT6. TRAF6 binds to CD30.")
    glimmer, binding = ("glimmering", "Glimmer"), ("binds", "Binding")
    with serving("--workspace", tmp_path) as server:
        assert train(server, texts, SPAN, "label", projectId=7) == 204
        assert train(server, texts, SPAN, "label", projectId=8) == 429
        assert binding in labels(server, new, SPAN, "label", projectId=7)
        assert wait_for_training(server, 1) == "INCEpTION project 7: Learned from 8 annotated documents."

        assert {glimmer, binding} <= set(labels(server, new, SPAN, "label", projectId=7))
        assert glimmer not in labels(server, new, SPAN, "label", projectId=8)
        assert train(server, texts, ARC, "label", projectId=7) == 204
        assert wait_for_training(server, 2).endswith("Nothing has changed.")

    with serving("--workspace", tmp_path) as server:
        new.mark(SPAN, "glimmering", label="Glimmer")
        new.mark(SPAN, "STAT6", label="Protein")
        assert [arc.label for arc in predict(server, new, ARC, "label", projectId=7)] == ["Theme"]
    assert [path.name for path in tmp_path.iterdir()] == ["inception"]


def test_a_project_of_entities_learns_them_and_keeps_its_events():
    texts = [Text(f"Cells with {name} were given zorbamycin. Then zorbamycin was washed out.") for name in NAMES]
    for text, name in zip(texts, NAMES, strict=True):
        text.mark(SPAN, name, label="Protein")
        text.mark(SPAN, "zorbamycin", label="Antibiotic")
        text.mark(SPAN, "zorbamycin", after="Then", label="Antibiotic")
    with serving(model="pathway") as server:
        assert train(server, texts, SPAN, "label") == 204
        assert wait_for_training(server, 1).endswith("Learned from 8 annotated documents.")
        found = labels(server, Text("We bought zorbamycin. TRAF2 binds to CD40."), SPAN, "label")
    assert {("zorbamycin", "Antibiotic"), ("TRAF2", "Protein"), ("binds", "Binding")} <= set(found)
