import re
import subprocess
import sys

import pytest

from eventmine.document import Argument, Attribute, Layer, Normalization
from eventmine.errors import InputError
from eventmine.formats import document_files, read
from eventmine.formats.files import limits
from tests.formats.examples import A1, A2, TEXT, example, files, one, read_all

BOM = "\ufeff"


def crlf(text):
    return text.replace("\n", "\r\n")


def shifted(lines, after):
    """The spans' offsets, one higher from `after` on."""

    def move(found):
        return found[1] + re.sub(r"\d+", lambda at: str(int(at[0]) + (int(at[0]) >= after)), found[2])

    return re.sub(r"(?m)^(T\d+\t\S+ )([\d ;]+)", move, lines)


def test_every_kind_of_line_is_read():
    document = example()
    assert [document.quote(span) for span in document.entities] == ["Interferon-γ", "IFN-γ", "STAT1", "JAK1", "JAK 2"]
    assert document["E2"].arguments == (Argument("Theme", "T3"), Argument("Theme2", "T4"), Argument("Site2", "T8"))
    assert document["A1"] == Attribute("A1", "Certainty", "E1", "High")
    assert document["N1"] == Normalization(
        "N1", "Reference", "T3", "UniProt:P42224", "Signal transducer 1", layer=Layer.ENTITIES
    )
    assert document["#1"].text == "Ask the author"
    assert document.equivalences[0].members == ("T1", "T2")


@pytest.mark.parametrize(
    "changed",
    [
        {},
        {"a1": crlf(A1), "a2": crlf(A2)},
        {"txt": crlf(TEXT), "a1": crlf(A1), "a2": crlf(A2)},
        {"txt": crlf(TEXT), "a1": shifted(A1, 37), "a2": shifted(A2, 37)},
        {"txt": TEXT.replace("\n", "\r"), "a1": A1.replace("\n", "\r")},
        {"txt": BOM + TEXT, "a1": BOM + A1, "a2": BOM + A2},
        {"txt": BOM + TEXT, "a1": shifted(A1, 0), "a2": shifted(A2, 0)},
        {"txt": BOM + crlf(TEXT), "a1": shifted(A1, 37), "a2": shifted(A2, 37)},
        {"a1": "\n \n" + A1.replace("\n", "\n\n"), "a2": A2 + "\t\n"},
        {"a1": A1.replace("\n", "  \n"), "a2": A2.replace("\n", " \t\n")},
        {"a1": A1.rstrip(), "a2": A2.rstrip()},
    ],
)
def test_files_as_people_save_them_export_as_clean_ones(changed):
    assert document_files(one(files(**changed))) == files()


@pytest.mark.parametrize("quote", ["IL\t2\nβ\u2028x", "IL 2 β x", "IL\t2 β\u2028x"])
def test_a_span_may_hold_tabs_and_line_breaks(quote):
    document = one(files(txt="IL\t2\nβ\u2028x y", a1=f"T1\tProtein 0 8\t{quote}\nT2\tProtein 9 10\ty\n", a2=None))
    assert [span.fragments for span in document.spans] == [((0, 8),), ((9, 10),)]
    assert one({name: content for name, content in document_files(document).items() if content}) == document


@pytest.mark.parametrize(
    "a2",
    [
        "E7\tProcess:T_a.1 \nE8\tProcess:T_a.1\nT_a.1\tProcess 23 30\tinduces\n",
        "T06\tBinding 49 53\tbind\nE1\tBinding:T06 Theme:T1 Theme-2:T2  atLoc:T3\n",
        "T6\tProtein 0 1;2 3;4 5;6 7\tI t r e\n",
        "T6\tExp 23 36\tinduces STAT1\t31 36\tSTAT1\nT7\tExp 37 39\tIt\n"
        "R1\tCoref Anaphora:T7 Antecedent:T6 Antecedent2:T6\t[T3, T4]\n",
    ],
)
def test_oddities_come_back_line_for_line(a2):
    assert document_files(one(files(a2=a2))) == files(a2=a2)


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"a1": A1.replace("31 36", "30 35")}, "a.a1:3: T3 quotes 'STAT1', but the text at offsets 30 35 is ' STAT'"),
        ({"a1": A1.replace("31 36", "31 360")}, "a.a1:3: T3 has offsets 31 360, outside the text's 77 characters"),
        ({"a1": A1.replace("31 36", "36 31")}, "a.a1:3: T3 starts at 36 and ends at 31"),
        ({"a2": A2.replace("Theme2:T5", "Theme2:T99")}, "a.a2:7: E3 refers to T99, which is not defined"),
        ({"a2": A2 + "T1\tEntity 23 30\tinduces\n"}, "a.a2:12: T1 is defined twice"),
        ({"a2": A2.replace("Site2:T8", "Cause:E1")}, "a.a2:5: E1 refers to itself in a cycle: E1 -> E2 -> E1"),
        ({"a2": A2.replace("E3\tBinding:T7", "E3\tBinding:E2")}, "a.a2:7: E3 has E2 as its trigger"),
        ({"a2": A2.replace("49 53\tbind", "49\tbind")}, "a.a2:3: T7 has a field missing"),
        ({"a2": A2.replace("Negation E2", "Negation")}, "a.a2:8: M1 has a field missing"),
        ({"a2": A2.replace("Cause:T1", "Cause:")}, "a.a2:5: E1 has a field missing"),
        ({"a2": "hello\n"}, "a.a2:1: 'hello' is not an annotation"),
        ({"txt": b"one\n\x81\x93"}, "a.txt: is not UTF-8, UTF-16 or Windows-1252"),
        ({"txt": "one".encode("utf-16-le"), "a1": None, "a2": None}, "a.txt: the text has U+0000"),
        ({"a2": A2.replace("author", "\0")}, "a.a2:11: #1 has U+0000"),
        ({"txt": None}, "a.a1: has no text file"),
        ({"ann": "T20\tProtein 37 39\tIt\n"}, "a.ann: has annotations that the .a1 and .a2 beside it lack"),
    ],
)
def test_a_broken_document_gets_one_message_and_the_batch_goes_on(changed, message):
    documents, errors = read_all(*files(**changed).items(), *files("b").items())
    assert list(documents) == ["b"]
    assert len(errors) == 1
    assert errors[0].startswith(message)


def nest(depth):
    lines = (f"E{number}\tRegulation:T6 Theme:E{number + 1}\n" for number in range(1, depth))
    return files(a2=f"T6\tRegulation 23 30\tinduces\n{''.join(lines)}E{depth}\tRegulation:T6 Theme:T1\n")


def test_nesting_is_limited():
    assert len(one(nest(limits.EVENT_DEPTH)).events) == limits.EVENT_DEPTH
    for depth in (limits.EVENT_DEPTH + 1, 5000):
        with pytest.raises(InputError, match="E1 is nested deeper than the limit"):
            one(nest(depth))


def test_size_is_limited(tmp_path):
    with pytest.raises(InputError, match="over the limit of 5,000,000 characters"):
        one({"a.txt": b"x" * (limits.TEXT_CHARACTERS + 1)})
    with (tmp_path / "a.txt").open("wb") as sparse:
        sparse.truncate(limits.STANDOFF_BYTES + 1)
    with pytest.raises(InputError, match="over the limit of 50 MB"):
        list(read(tmp_path))


def test_what_was_given():
    raw, empty = one(files(a1=None, a2=None)), one(files(a1="", a2=""))
    assert (raw.entities_given, raw.answers_given, empty.entities_given, empty.answers_given) == (False,) * 2 + (
        True,
    ) * 2
    assert document_files(raw) == {"a.txt": TEXT.encode(), "a.a1": None, "a.a2": None}
    assert document_files(empty) == files(a1="", a2="")
    assert not one(files(a1=None, a2=None, ann="")).entities_given


def test_in_a_brat_file_spans_that_are_no_trigger_or_site_are_the_entities():
    document = one(files(a1=None, a2=None, ann=A1 + A2))
    assert [span.id for span in document.entities] == ["T1", "T2", "T3", "T4", "T5"]
    assert document.events == example().events


def test_without_answers_the_a2_is_never_opened():
    (document,) = read(*files(a2=b"\xff broken").items(), answers=False)
    assert document == one(files(a2=None))


def test_reading_and_writing_standoff_loads_no_heavy_library(tmp_path):
    script = (
        "import sys; from eventmine.formats import read, write;"
        f"write(read(*{files()!r}.items()), {str(tmp_path)!r});"
        "print({'pandas', 'spacy', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.corpora
@pytest.mark.parametrize("corpus", ["ge09", "ge11", "ge13", "epi11", "id11", "cg13", "coref11"])
def test_the_public_corpora_come_back_byte_for_byte(shared, corpus):
    folder = shared / "corpora" / corpus
    written = {name: content for each in read(folder) for name, content in document_files(each).items()}
    originals = (path for path in folder.glob("*/*") if path.suffix in (".txt", ".a1", ".a2"))
    assert written == {path.relative_to(folder).as_posix(): path.read_bytes() for path in originals}
