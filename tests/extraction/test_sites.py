import pytest

from tests.written import marked, phrases


@pytest.mark.parametrize("site", ["Ser939", "Ser-939", "Ser 939", "S 473", "S‑473", "Ser(473)", "serine 473", "Ser⁴⁷³"])
def test_a_numbered_residue_is_one_span(ge, site):
    found = ge(marked(f"Phosphorylation of [AKT] on {site} was seen."))
    assert phrases(found) == {f"Phosphorylation(Theme=AKT, Site={site})"} and len(found.events) == 1


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("[TRAF2] binds to the cytoplasmic tail of [CD40].", "Theme=TRAF2, Theme2=CD40, Site2=cytoplasmic tail"),
        ("[SP1] binds to the [IL2] promoter.", "Theme=SP1, Theme2=IL2, Site2=promoter"),
        ("The SH2 domain of [GRB2] binds [SOS1].", "Theme=GRB2, Theme2=SOS1, Site=SH2 domain"),
        ("[GRB2] interacts with [SOS1] through its SH2 domain.", "Theme=GRB2, Theme2=SOS1, Site=SH2 domain"),
    ],
)
def test_a_bindings_site_has_the_number_of_its_theme(ge, text, phrase):
    assert phrases(ge(marked(text))) == {f"Binding({phrase})"}
