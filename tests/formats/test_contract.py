"""What every format promises: it comes back as it went, or says what it lost; and damage gets a message."""

import json
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from eventmine.document import Coverage, Document, Layer
from eventmine.formats import FORMATS, brings_answers, document_files, read, validate, write, write_zip
from eventmine.formats.serialization import document_from_json, document_to_json
from eventmine.formats.table import TABLE, function
from tests.formats.examples import (
    as_paper,
    documents,
    example,
    files,
    meaning,
    read_all,
    tarred,
    with_coreference,
    zipped,
)

# A format that is written is read back, by its own reader or as standoff, unless it is a report.
READABLE = [name for name, format in FORMATS.items() if format.reader or not format.writer.file]
RENUMBERED = ["pubtator", "uima-xmi", "uima-json"]
WHOLE = [name for name in READABLE if name not in (*RENUMBERED, "coref")]
JSON = [name for name in READABLE if FORMATS[name].reader and FORMATS[name].reader.keys]


def through(document, format):
    packed, written = write_zip([document], format)
    (back,) = read(("out.zip", packed))
    return back, written


def written_files(format):
    if format == "documents":
        return {"a.jsonl": json.dumps(document_to_json(example())).encode()}
    return {name: content for name, content in document_files(with_coreference(example()), format).items() if content}


@pytest.mark.parametrize("format", WHOLE)
def test_a_collection_comes_back_with_its_names_ids_and_layers(tmp_path, format):
    collection = [replace(example(), name=name) for name in ("PMID-1", "a", "sub folder/a")]
    assert write(collection, tmp_path, format).notes() == []
    back = list(read(tmp_path))
    assert [(each.name, each.text) for each in back] == [(each.name, each.text) for each in collection]
    assert all(set(each.annotations) == set(example().annotations) for each in back)


@pytest.mark.parametrize("format", READABLE)
@given(document=documents() | st.just(with_coreference(example())))
def test_whatever_does_not_come_back_is_reported(format, document):
    assume(document.text.strip())
    back, written = through(document, format)
    if not written.losses:
        assert meaning(back) == meaning(document)
    if not written.losses and format not in RENUMBERED:
        assert (back.text, set(back.annotations)) == (document.text, set(document.annotations))
    assert back.text.split() == document.text.split()
    assert len(back.entities) == len(document.entities)
    if format in WHOLE and not any("role" in what for what in written.losses):
        assert [each.arguments for each in back.events] == [each.arguments for each in document.events]


@pytest.mark.parametrize("format", [*WHOLE, "coref"])
def test_a_papers_sections_citation_and_alternatives_come_back(format):
    paper = as_paper(example())
    back, _ = through(paper, format)
    assert (back.sections, back.citation) == (paper.sections, paper.citation)
    assert back["N1"].alternatives == ("HGNC:1",) or format == "coref"


@pytest.mark.parametrize("format", WHOLE)
@pytest.mark.parametrize("answered", [True, False])
def test_having_no_events_is_not_confused_with_not_having_been_looked_at(format, answered):
    back, _ = through(Document("a", "Nothing here.", entities_given=answered, answers_given=answered), format)
    assert brings_answers(back) == answered


@pytest.mark.parametrize("name", [name for name, format in TABLE.items() if format.reader])
@pytest.mark.parametrize("content", [b"", b" \n", b"\x89\x81\0PK junk", b"<a>", b"[1]"])
def test_every_reader_names_a_file_that_is_not_its_kind(name, content):
    reader = TABLE[name].reader
    assert callable(function(reader.read))
    documents, errors = read_all((f"a{reader.suffixes[0]}", content))
    assert not documents
    assert errors[0].startswith(f"a{reader.suffixes[0]}")


def test_the_table_imports_no_reader_or_writer():
    script = "import sys, eventmine.formats; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"lxml", "bs4", "cassis", "numpy", "pandas", "pypdfium2", "eventmine.statements"}.intersection(loaded)


@pytest.mark.parametrize("format", WHOLE[1:])
def test_platform_formats_hold_events_and_coreference_apart(format):
    document = with_coreference(example())
    back, _ = through(document, format)
    assert {each.id: each.layer for each in back.annotations} == {each.id: each.layer for each in document.annotations}


def test_each_a2_holds_only_its_own_task():
    document = with_coreference(example())
    assert document_files(document) == files()
    assert document_files(document, "coref") == files(
        a2="T9\tExp 37 39\tIt\nT10\tExp 31 36\tSTAT1\nR2\tCoref Anaphora:T9 Antecedent:T10\t[T3]\n"
    )
    assert write_zip([document])[1].notes()[0].endswith("coreference links: 1.")


def test_a_mention_that_an_event_needs_stays_with_it():
    document = example()
    moved = (replace(each, layer=Layer.COREFERENCE) if each.id == "T8" else each for each in document.annotations)
    assert document_files(document.with_annotations(moved)) == files()


def test_the_json_form_loses_nothing():
    base = with_coreference(example())
    odd = replace(base["E1"], id="E9", reasons=("a path",), written="x  y")
    document = replace(base, near_misses=(odd,), sentences=((0, 36),), coverage=Coverage(((0, 9),), (odd,), (odd,)))
    back = document_from_json(json.loads(json.dumps(document_to_json(document))))
    assert (back, back.sentences, back.answers_given) == (document, document.sentences, True)
    assert vars(back["E9"]) == vars(odd)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_writes_an_empty_collection_and_the_same_bytes_twice(tmp_path, format):
    assert write([], tmp_path / "none", format).documents == 0
    document = replace(example(), sentences=((0, 36), (37, 76)))
    for folder in "ab":
        write([document], tmp_path / folder, format)
    first, second = ({path.name: path.read_bytes() for path in (tmp_path / each).iterdir()} for each in "ab")
    assert first == second


def assert_sound_or_named(contents):
    found, errors = read_all(*contents.items())
    assert found or errors
    for document in found.values():
        validate(document)
        if document.text.strip():
            through(document, "standoff")


PIECES = [b"", b"\t", b"\n", b" ", b":", b";", b"-1", b"0", b"9" * 30, b"\xff", b"\0", b"T1", b"E1", b"*", b'"', b"<"]


@pytest.mark.parametrize("format", [*READABLE, "zip", "tar.gz"])
@settings(max_examples=120)
@given(data=st.data())
def test_damaged_bytes_give_a_sound_document_or_a_message(format, data):
    packers = {"zip": zipped, "tar.gz": tarred}
    contents = {f"c.{format}": packers[format](files())} if format in packers else written_files(format)
    random = data.draw(st.randoms(use_true_random=True))
    name = random.choice(sorted(contents))
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(contents[name]) + 1)
        contents[name] = contents[name][:at] + random.choice(PIECES) + contents[name][at + random.randint(0, 6) :]
    assert_sound_or_named(contents)


VALUES = [
    None,
    True,
    -1,
    1e999,
    10**30,
    "",
    " ",
    "a b",
    "\ud800",
    "\0",
    "E1",
    "T1",
    "*",
    [],
    {},
    [[]],
    [None],
    {"a": 1},
]


@pytest.mark.parametrize("format", JSON)
@settings(max_examples=200)
@given(random=st.randoms(use_true_random=True))
def test_json_of_the_wrong_shape_gives_a_sound_document_or_a_message(format, random):
    ((name, content),) = written_files(format).items()
    data = json.loads(content)
    places, pending = [], [data]
    while pending:
        value = pending.pop()
        for key in value if isinstance(value, dict) else range(len(value)):
            places.append((value, key))
            pending += [value[key]] if isinstance(value[key], dict | list) else []
    container, key = random.choice(places)
    if random.random() < 0.2:
        del container[key]
    else:
        container[key] = random.choice(VALUES)
    assert_sound_or_named({name: json.dumps(data).encode()})
