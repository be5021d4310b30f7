import random

import pytest

from eventmine.syntax.abbreviations import abbreviations


def defined(text):
    return {text[slice(*short)]: text[slice(*long)] for short, long in abbreviations(text)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We saw that tumor necrosis factor (TNF) rose (twofold).", {"TNF": "tumor necrosis factor"}),
        ("Cells got interleukin-6 (IL-6; 10 ng/ml).", {"IL-6": "interleukin-6"}),
        ("The kinase PKA (protein kinase A) was active.", {"PKA": "protein kinase A"}),
        ("Loss of 'nitric oxide (NO)' and of ATP (ATP).", {"NO": "nitric oxide"}),
        ("It binds nuclear\nfactor-κB (NF-κB).", {"NF-κB": "nuclear\nfactor-κB"}),
        ("Tumors grew. Necrosis followed (TNF).", {}),
        ("Levels rose (n = 12) in 2004 (24) and after (   ).", {}),
        ("It is 3,4-diaminopyridine(DAP).", {"DAP": "3,4-diaminopyridine"}),
        ("(TNF) opens the text.", {}),
    ],
)
def test_definitions(text, expected):
    assert defined(text) == expected


def test_a_short_form_is_always_spelled_out_by_its_long_form():
    generator = random.Random(0)
    found = 0
    for _ in range(2000):
        text = "".join(generator.choices(["a", "b", "ab", "B", "İ", " ", " ", " (", ")", "-", "1"], k=30))
        for short, long in defined(text).items():
            letters = iter(character.lower() for character in long)
            assert all(character.lower() in letters for character in short if character.isalnum())
            found += 1
    assert found > 50
