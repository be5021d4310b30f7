"""Invented documents for the format tests."""

import gzip
import io
import tarfile
import zipfile
from dataclasses import replace

from hypothesis import strategies as st

from eventmine.document import (
    Argument,
    Attribute,
    Citation,
    Document,
    Equivalence,
    Event,
    Layer,
    Link,
    Normalization,
    Note,
    Section,
    Span,
)
from eventmine.formats import document_files, read
from eventmine.formats.files.notices import Notice

TEXT = "Interferon-γ (IFN-γ) 🧬 induces STAT1\nIt does not bind JAK1 and -2 at Tyr701.\n"
A1 = """\
T1\tProtein 0 12\tInterferon-γ
T2\tProtein 14 19\tIFN-γ
T3\tProtein 31 36\tSTAT1
T4\tProtein 54 58\tJAK1
T5\tProtein 54 57;64 65\tJAK 2
N1\tReference T3 UniProt:P42224\tSignal transducer 1
"""
A2 = """\
*\tEquiv T1 T2
T6\tPositive_regulation 23 30\tinduces
T7\tBinding 49 53\tbind
T8\tEntity 69 75\tTyr701
E1\tPositive_regulation:T6 Theme:E2 Cause:T1
E2\tBinding:T7 Theme:T3 Theme2:T4 Site2:T8
E3\tBinding:T7 Theme:T3 Theme2:T5
M1\tNegation E2
A1\tCertainty E1 High
R1\tPart_of Arg1:T8 Arg2:T4
#1\tAnnotatorNotes E1\tAsk the author
"""


def files(name="a", **changed):
    """The example's files by name. A keyword such as `a2=` replaces one, or with None leaves it out."""
    parts = {"txt": TEXT, "a1": A1, "a2": A2, **changed}
    return {
        f"{name}.{suffix}": content.encode() if isinstance(content, str) else content
        for suffix, content in parts.items()
        if content is not None
    }


def one(contents):
    (document,) = read(*contents.items())
    return document


def example():
    return one(files())


def save(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def zipped(contents):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(contents):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in contents.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def read_all(*inputs, **options):
    """The documents by name, and the messages of failures."""
    errors = []
    documents = {each.name: each for each in read(*inputs, on_error=errors.append, **options)}
    return documents, [str(error) for error in errors if not isinstance(error, Notice)]


def notices(*inputs):
    """What reading says besides failures."""
    errors = []
    list(read(*inputs, on_error=errors.append))
    return [str(error) for error in errors if isinstance(error, Notice)]


def with_coreference(document):
    """As a model leaves it: with confidences and a link from "It" to STAT1."""
    own = {"layer": Layer.COREFERENCE, "confidence": 0.75}
    added = (
        Span("T9", "Exp", ((37, 39),), **own),
        Span("T10", "Exp", ((31, 36),), **own),
        Link("R2", "Coref", (Argument("Anaphora", "T9"), Argument("Antecedent", "T10")), **own),
    )
    scored = (replace(each, confidence=0.5) if isinstance(each, Event) else each for each in document.annotations)
    return document.with_annotations((*scored, *added))


def as_paper(document):
    """With sections, a citation, and an identifier that has alternatives."""
    citation = Citation("123", "PMC45", "10.1000/x", "Interferon-γ induces STAT1", "2020", "J Examples")
    sections = (Section("", "title", 0, 36), Section("Results & γ", "results", 37, 76))
    doubtful = (replace(each, alternatives=("HGNC:1",)) if each.id == "N1" else each for each in document.annotations)
    return replace(document.with_annotations(doubtful), sections=sections, citation=citation)


def pubmed_series(folder, suffix=".xml"):
    """A baseline file, and an update that revises 101 and deletes 102. By the alphabet the update comes first."""
    article = (
        "<PubmedArticle><MedlineCitation><PMID Version='1'>{}</PMID>"
        "<Article><ArticleTitle>{}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
    ).format
    records = {
        "pubmed9": article(101, "First.") + article(102, "Deleted.") + article(103, "Stays."),
        "pubmed10": article(101, "Draft.")
        + article(101, "Revised.")
        + "<DeleteCitation><PMID>102</PMID></DeleteCitation>",
    }
    pack = gzip.compress if suffix.endswith(".gz") else bytes
    contents = {
        name + suffix: pack(f"<PubmedArticleSet>{xml}</PubmedArticleSet>".encode()) for name, xml in records.items()
    }
    return [save(folder, contents) / name for name in contents]


@st.composite
def documents(draw, alphabet="ab1 \t\nγ🧬\u2028\u00a0<&\"'|:;"):
    text = draw(st.text(alphabet, min_size=2, max_size=40))
    ranges = st.lists(st.integers(0, len(text)), min_size=2, max_size=6, unique=True).map(sorted)
    fragments = ranges.map(lambda ends: tuple(zip(ends[::2], ends[1::2], strict=False)))
    entities = [
        Span(f"T{number}", "Protein", each, layer=Layer.ENTITIES)
        for number, each in enumerate(draw(st.lists(fragments, min_size=1, max_size=4)), 1)
    ]
    ids, triggers, events = [each.id for each in entities], [], []
    roles = st.sampled_from(["Theme", "Theme2", "Cause", "AtLoc", "Sidechain"])
    for number in range(1, draw(st.integers(1, 5))):
        if not triggers or draw(st.booleans()):
            triggers.append(Span(f"T{10 + number}", "Binding", draw(fragments)))
        arguments = draw(st.lists(st.builds(Argument, roles, st.sampled_from(list(ids))), max_size=3))
        events.append(Event(f"E{number}", "Binding", triggers[-1].id, tuple(arguments)))
        ids.append(events[-1].id)
    target = st.sampled_from(ids)
    others = [
        Attribute("M1", "Negation", draw(target)),
        Attribute("A1", "Level", draw(target), draw(st.sampled_from([None, "true", "2"]))),
        Normalization("N1", "Reference", draw(target), "GO:GO:1", draw(st.sampled_from(["", "a name"]))),
        Note("#1", "AnnotatorNotes", draw(target), draw(st.sampled_from(["", "<b>&\tγ"]))),
        Link("R1", "Near", (Argument("From", draw(target)), Argument("To", draw(target)))),
        Equivalence("*", "Equiv", (entities[0].id, entities[-1].id)),
    ]
    kept = [each for each in others if draw(st.booleans())]
    return Document("generated", text, (*entities, *triggers, *events, *kept), entities_given=True)


def meaning(document):
    """What its annotations say, whatever their ids and order."""

    def said(id):
        annotation = document[id]
        if isinstance(annotation, Span):
            return f"{annotation.type}{annotation.fragments}"
        parts = sorted(f"{role}:{said(target)}" for role, target in annotation.arguments)
        return f"{annotation.type}{document.anchor(id).fragments}{parts}"

    found = set()
    for annotation in document.annotations:
        if isinstance(annotation, Span | Event | Link):
            found.add((said(annotation.id), annotation.layer))
        elif isinstance(annotation, Equivalence):
            found.add(frozenset(map(said, annotation.members)))
        elif value := getattr(annotation, "identifier", None) or getattr(annotation, "text", "").strip():
            found.add((said(annotation.target), value))
        elif isinstance(annotation, Attribute):
            found.add((said(annotation.target), annotation.type, annotation.value))
    return found


def standoff(document):
    """The lines of its .a1 and of its .a2."""
    written = document_files(document)
    return [(written[document.name + suffix] or b"").decode().splitlines() for suffix in (".a1", ".a2")]
