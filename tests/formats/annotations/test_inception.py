"""UIMA and BioC as INCEpTION writes and reads them.

The shapes follow its `TypeSystemAnalysis`, `CasToBioC` and `BioCToCas` classes. dkpro-cassis is its makers' library.
"""

import json

import cassis
import pytest
from lxml import etree

from eventmine.formats import document_files, read, write
from eventmine.formats.annotations import uima
from tests.formats.examples import A1, A2, example, files, meaning, notices, one, read_all, save, standoff, zipped

STRING, ANNOTATION = "uima.cas.String", "uima.tcas.Annotation"
SEGMENTATION = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type"


def continuous():
    """The example without what a span in INCEpTION cannot have."""
    a1 = A1.replace("54 57;64 65\tJAK 2", "63 65\t-2").replace("Signal transducer 1", "")
    return one(files(a1=a1))


@pytest.fixture(scope="module")
def project():
    """A CAS with layers that a project's manager might have made."""
    types = cassis.TypeSystem()
    token = types.create_type(f"{SEGMENTATION}.Token")
    thing, process, bond = (types.create_type(f"webanno.custom.{name}") for name in ("Thing", "Process", "Bond"))
    slot = types.create_type("webanno.custom.ProcessSlotsLink", "uima.cas.TOP")
    for type, name, range in [
        *((thing, "kind", STRING), (thing, "identifier", STRING), (thing, "kind_score", "uima.cas.Double")),
        *((thing, "inception_internal_predicted", "uima.cas.Boolean"), (process, "negated", "uima.cas.Boolean")),
        *((process, "label", STRING), (bond, "Governor", thing), (bond, "Dependent", thing)),
        *((slot, "role", STRING), (slot, "target", ANNOTATION)),
    ]:
        types.create_feature(type, name, range)
    types.create_feature(process, "slots", "uima.cas.FSArray", slot, multipleReferencesAllowed=False)

    cas = cassis.Cas(types, sofa_string="🧬 Abc1 never binds Xyz.")
    first = thing(begin=2, end=6, kind="Gene", identifier="HGNC:1", kind_score=0.0)
    second = thing(begin=19, end=22, kind="Protein")
    slots = types.get_type("uima.cas.FSArray")(elements=[slot(role="Theme", target=each) for each in (first, second)])
    cas.add_all(
        [token(begin=2, end=6), first, second, process(begin=13, end=18, label="Binding", negated=True, slots=slots)]
    )
    cas.add(bond(begin=19, end=22, Governor=first, Dependent=second))
    cas.add(thing(begin=7, end=12, kind="Protein", inception_internal_predicted=True))
    return cas


@pytest.mark.parametrize("kind", ["zip", "file", "json"])
def test_a_projects_own_layers_are_read(tmp_path, project, kind):
    exported = {"admin.xmi": project.to_xmi().encode(), "TypeSystem.xml": project.typesystem.to_xml().encode()}
    given = {
        "zip": ("export.zip", zipped(exported)),
        "file": save(tmp_path, exported) / "admin.xmi",
        "json": ("admin.json", project.to_json().encode()),
    }[kind]
    assert standoff(*read(given)) == [
        ["T1\tProtein 2 6\tAbc1", "T3\tProtein 19 22\tXyz", "N1\tReference T1 HGNC:1\t"],
        [
            "T2\tBinding 13 18\tbinds",
            "E1\tBinding:T2 Theme:T1 Theme2:T3",
            "M1\tNegation E1",
            "R1\tBond Arg1:T1 Arg2:T3",
        ],
    ]
    assert notices(given)[0].endswith("left out suggestions that nobody accepted (1)")


def test_neither_xmi_nor_its_type_system_can_pull_in_another_file(tmp_path, project):
    (secret := tmp_path / "secret").write_text("Hidden")
    doctype = f'<!DOCTYPE x [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    xmi, types = (xml.partition("?>")[2] for xml in (project.to_xmi(), project.typesystem.to_xml()))
    pulling = xmi.replace(
        "<cas:NULL", '<cas:StringArray xmi:id="99"><elements>&x;</elements></cas:StringArray><cas:NULL'
    )
    for given in (
        (doctype + pulling, types),
        (xmi, doctype + types.replace("<description/>", "<description>&x;</description>")),
    ):
        with pytest.raises(ValueError, match="not well-formed XML"):
            uima.load_xmi(*map(str.encode, given))


def test_xmi_without_its_type_system_says_so(project):
    assert "TypeSystem.xml beside the file" in read_all(("a.xmi", project.to_xmi().encode()))[1][0]


@pytest.mark.parametrize("format", ["uima-xmi", "uima-json"])
def test_cassis_reads_ours_and_it_comes_back(tmp_path, format):
    assert write([continuous()], tmp_path, format).notes() == []
    types = cassis.load_typesystem(tmp_path / "TypeSystem.xml")
    if format == "uima-xmi":
        cas = cassis.load_cas_from_xmi(tmp_path / "a.xmi", types)
        assert 'begin="32" end="37"' in (tmp_path / "a.xmi").read_text("utf-8")  # STAT1, in UTF-16 units
    else:
        cas = cassis.load_cas_from_json((tmp_path / "a.json").read_text("utf-8"))
    induces = cas.select("eventmine.BioEvent")[0]
    arguments = [(link.role, link.target.get_covered_text()) for link in induces.arguments.elements]
    assert (induces.label, arguments) == ("Positive_regulation", [("Theme", "bind"), ("Cause", "Interferon-γ")])
    assert induces.arguments.elements[0].target.negated
    assert meaning(*read(tmp_path)) == meaning(continuous())


def test_our_types_have_the_shapes_that_inception_takes_for_layers(tmp_path):
    write([], tmp_path, "uima-xmi")
    types = cassis.load_typesystem(tmp_path / "TypeSystem.xml")
    link = types.get_type(types.get_type("eventmine.BioEvent").get_feature("arguments").elementType.name)
    assert (link.supertype.name, [feature.name for feature in link.features]) == ("uima.cas.TOP", ["role", "target"])
    relation = types.get_type("eventmine.BioRelation")
    ends = {
        feature.name: feature.rangeType.name for feature in relation.features if "eventmine" in feature.rangeType.name
    }
    assert ends == {"Governor": "eventmine.BioEntity", "Dependent": "eventmine.BioEntity"}


@pytest.mark.corpora
def test_a_real_cas_from_inception(shared):
    request = json.loads((shared / "platforms" / "inception-predict-request.json").read_bytes())
    cas = uima.load_xmi(request["document"]["xmi"].encode(), request["typeSystem"].encode())
    document, structures = uima.from_cas("a", cas)
    assert len(document.entities) == len(cas.select(request["metadata"]["layer"])) > 0
    assert all(
        (span.text, span.type) == (structures[span.id].get_covered_text(), structures[span.id].value)
        for span in document.entities
    )


def through_inceptions_bioc(xml, sentences):
    """What its reader keeps in the basic Span and Relation layers, as its writer gives it back."""
    passage = etree.fromstring(xml).find("document/passage")
    text, ids, out = passage.findtext("text"), {}, []

    def units(start, end):
        return len(text[start:end].encode("utf-16-le")) // 2

    for start, end in sentences:
        out.append(f"<sentence><offset>{units(0, start)}</offset><text>{text[start:end]}</text>")
        for span in passage.iterfind("annotation"):
            begin, length = (int(span.find("location").get(key)) for key in ("offset", "length"))
            if start <= begin < end:
                ids[span.get("id")] = len(ids) + 1
                out.append(
                    f'<annotation id="{len(ids)}"><infon key="type">custom.Span</infon>'
                    f'<infon key="label">{span.findtext("infon[@key=%r]" % "label")}</infon>'  # noqa: UP031
                    f'<location offset="{units(start, begin)}" length="{units(begin, begin + length)}"/>'
                    f"<text>{text[begin : begin + length]}</text></annotation>"
                )
        out.append("</sentence>")
    for number, relation in enumerate(passage.iterfind("relation"), 100):
        nodes = {node.get("role"): ids.get(node.get("refid")) for node in relation.iterfind("node")}
        if nodes.get("source") and nodes.get("target"):
            label = relation.findtext("infon[@key='label']")
            out.append(
                f'<relation id="{number}"><infon key="type">custom.Relation</infon><infon key="label">{label}</infon>'
            )
            out += (f'<node refid="{nodes[role]}" role="{role}"/>' for role in ("source", "target"))
            out.append("</relation>")
    return (
        f"<collection><document><id>a</id><passage><offset>0</offset>{''.join(out)}</passage></document></collection>"
    )


def test_events_survive_inceptions_bioc():
    a1 = A1.replace("54 57;64 65\tJAK 2", "63 65\t-2").partition("N1")[0]
    a2 = "".join(line for line in A2.splitlines(keepends=True) if line[0] in "*TER")
    document = one(files(a1=a1, a2=a2))
    exported = through_inceptions_bioc(document_files(document, "bioc-xml")["a.xml"], [(0, 36), (37, 76)])
    back = one({"a.xml": exported.encode()})
    assert back.text == document.text.replace("\n", " ").strip()
    assert meaning(back) == meaning(document)


def test_inception_starts_every_passage_at_zero_and_counts_from_the_sentence():
    entity = "de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity"
    xml = f"""<collection><document><id>a.txt</id>
    <passage><offset>0</offset><sentence><offset>0</offset><text>Abc Abc.</text></sentence></passage>
    <passage><offset>0</offset><sentence><offset>0</offset><text>So.</text></sentence>
     <sentence><offset>4</offset><text>Abc Abc.</text>
      <annotation id="1"><infon key="type">{entity}</infon><infon key="value">Gene</infon>
       <infon key="identifier">HGNC:1</infon><infon key="identifier">HGNC:2</infon>
       <location offset="4" length="3"/><text>Abc</text></annotation></sentence></passage></document></collection>"""
    document = one({"a.xml": xml.encode()})
    assert document.text == "Abc Abc.\nSo. Abc Abc."
    assert standoff(document)[0] == ["T1\tProtein 17 20\tAbc", "N1\tReference T1 HGNC:1\t", "N2\tReference T1 HGNC:2\t"]


def test_what_uima_cannot_hold_is_said(tmp_path):
    assert "gaps in discontinuous spans: 1" in write([example()], tmp_path, "uima-xmi").notes()[0]
