import os
import sys
from functools import partial

import pytest

from eventmine.formats import FORMATS, read
from tests.formats.examples import A1, A2, example, files, pubmed_series, save


def test_check_reports_every_problem(cli, tmp_path):
    broken = files("b", a1=A1.replace("STAT1", "STAT2"), a2=A2.replace("Theme2:T5", "Theme2:T99") + "M2\n")
    conf = b"[entities]\nProtein\n[events]\nBinding Theme+:<ANY>\n"
    result = cli("check", save(tmp_path, {**files(), **broken, "c.a1": b"", "annotation.conf": conf}))
    assert result.returncode == 1
    for place in (
        "b.a1:3: T3 quotes",
        "b.a2:7: E3 refers",
        "b.a2:12: M2 has a field",
        "c.a1: has no text",
        "4 problems",
    ):
        assert place in result.stderr
    assert "a: warning: E1 goes against annotation.conf" in result.stderr
    assert result.stdout == "Sound documents: 1, with 5 entities and 3 events.\n"


def test_convert_goes_on_past_a_bad_document_and_says_what_is_lost(cli, tmp_path):
    save(tmp_path / "in", {**files(), **files("b", a2="E1\n")})
    result = cli("convert", tmp_path / "in", "--out", tmp_path / "out", "--format", "pubtator")
    assert result.returncode == 1
    assert "b.a2:1:" in result.stderr
    assert "The pubtator format cannot hold events: 3." in result.stderr
    assert [each.name for each in read(tmp_path / "out")] == ["a"]


def test_check_and_convert_say_that_relations_between_concepts_are_left_out(cli, tmp_path):
    content = b"1|t|Abc1\n1|a|Text.\n1\t0\t4\tAbc1\tGene\t7\n1\tCID\tD1\tD2\n\n2|t|Title\n2\tBind\t7\t8\tNovel\n"
    save(tmp_path / "in", {"a.pubtator": content})
    for result in (cli("check", tmp_path / "in"), cli("convert", tmp_path / "in", "--out", tmp_path / "out")):
        assert result.returncode == 0
        assert result.stderr.count("Left out 2 annotations on no span of the text") == 1


def test_convert_there_and_back_but_never_in_place(cli, tmp_path):
    save(tmp_path / "0", files())
    for step, format in enumerate(["bioc-xml", "pubannotation", "standoff"]):
        assert cli("convert", tmp_path / str(step), "--out", tmp_path / str(step + 1), "--to", format).returncode == 0
    assert set(next(read(tmp_path / "3")).annotations) == set(example().annotations)
    assert "holds the input" in cli("convert", tmp_path / "3", "--out", tmp_path / "3").stderr


def test_the_help_names_every_format(cli):
    help = cli("convert", "--help").stdout
    assert [name for name in FORMATS if name not in help] == []


def test_check_names_what_is_passed_over_and_fails_unless_it_is_paperwork(cli, tmp_path):
    result = cli("check", save(tmp_path, {**files(), "README": b"About", ".DS_Store": b"\0"}))
    assert (result.returncode, "README: passed over" in result.stderr, "DS_Store" in result.stderr) == (0, True, False)
    result = cli("check", save(tmp_path, {"figure.png": b"PNG"}))
    assert (result.returncode, "figure.png: passed over" in result.stderr) == (1, True)


def test_convert_keeps_both_texts_of_one_name_and_both_tables(cli, tmp_path):
    save(tmp_path, {**files("first/a"), **files("second/a", txt="Another text.", a1=None, a2=None)})
    for format in ("standoff", "csv"):
        for folder in ("first", "second"):
            result = cli("convert", tmp_path / folder, "--out", tmp_path / "out", "--format", format)
            assert result.returncode == 0
    assert [(each.name, len(each.events)) for each in read(tmp_path / "out")] == [("a", 3), ("a-2", 0)]
    assert "now in events.earlier-1.csv" in result.stderr
    assert "STAT1" in (tmp_path / "out" / "events.earlier-1.csv").read_text("utf-8")


def test_convert_applies_pubmeds_update_to_its_earlier_output(cli, tmp_path):
    for file in pubmed_series(tmp_path):
        assert cli("convert", file, "--out", tmp_path / "out").returncode == 0
    assert [each.text.strip() for each in read(tmp_path / "out")] == ["Revised.", "Stays."]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_failed_write_gets_a_plain_message_and_leaves_no_part(cli, tmp_path):
    import resource

    save(tmp_path / "in", {"a.txt": b"Long. " * 1000})
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1000, 1000))
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    result = cli("convert", tmp_path / "in", "--out", tmp_path / "out", preexec_fn=limit, env=environment)
    assert result.returncode == 1
    assert result.stderr.endswith(f"Error: Cannot write {tmp_path / 'out' / 'a.txt'}: File too large.\n")
    assert not [*(tmp_path / "out").glob("*.part"), *(tmp_path / "out").glob("a.*")]
