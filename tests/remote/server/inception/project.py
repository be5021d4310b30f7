"""A project's documents and requests, shaped as INCEpTION's ExternalRecommender.java makes and reads them."""

import json
import re
from functools import cache

import cassis

from eventmine.formats.annotations.uima_types import type_system
from tests.remote.server.running import JSON

DKPRO = "de.tudarmstadt.ukp.dkpro.core.api"
TOKEN, SENTENCE = f"{DKPRO}.segmentation.type.Token", f"{DKPRO}.segmentation.type.Sentence"
NAMED_ENTITY = f"{DKPRO}.ner.type.NamedEntity"
METADATA = "de.tudarmstadt.ukp.clarin.webanno.api.type.CASMetadata"
SPAN, ARC, GENE = "custom.Span", "custom.Relation", "webanno.custom.Gene"  # the first two are a basic project's
PREDICTED = "inception_internal_predicted"
STRING = "uima.cas.String"


@cache
def types():
    types = cassis.load_typesystem(type_system().to_xml())
    for name in (TOKEN, SENTENCE):
        types.create_type(name)
    types.create_feature(types.create_type(METADATA), "lastChangedOnDisk", "uima.cas.Long")
    own = {
        NAMED_ENTITY: {"value": STRING, "identifier": STRING},
        SPAN: {"label": STRING, "weight": "uima.cas.Integer"},
        ARC: {"label": STRING, "Governor": SPAN, "Dependent": SPAN},
        GENE: {"tags": "uima.cas.StringArray"},
    }
    for name, features in own.items():
        layer = types.create_type(name)
        for feature, range_type in features.items():
            types.create_feature(layer, feature, range_type)

    # What INCEpTION adds to every layer before it asks.
    for layer in list(types.get_types()):
        if layer.name in own or (layer.name.startswith("eventmine.") and not layer.name.endswith("Link")):
            for feature in list(layer.features):
                types.create_feature(layer, f"{feature.name}_score", "uima.cas.Double")
                types.create_feature(layer, f"{feature.name}_score_explanation", STRING)
            types.create_feature(layer, PREDICTED, "uima.cas.Boolean")
    return types


class Text:
    """Its tokens keep hyphenated words whole, as INCEpTION's do."""

    def __init__(self, text, changed=0):
        self.text, self.cas = text, cassis.Cas(types(), sofa_string=text)
        self.cas.add(types().get_type(METADATA)(begin=0, end=0, lastChangedOnDisk=changed))
        for layer, pattern in ((TOKEN, r"\w+(-\w+)*|\S"), (SENTENCE, r"\S[^.]*\.")):
            for found in re.finditer(pattern, text):
                self.cas.add(types().get_type(layer)(begin=found.start(), end=found.end()))

    def mark(self, layer, words, after="", **features):
        begin = self.text.index(words, self.text.index(after))
        structure = types().get_type(layer)(begin=begin, end=begin + len(words), **features)
        self.cas.add(structure)
        return structure

    def relate(self, source, target, label):
        arc = types().get_type(ARC)(begin=target.begin, end=target.end, Governor=source, Dependent=target, label=label)
        self.cas.add(arc)

    def sent(self, number=1):
        return {"xmi": self.cas.to_xmi(), "documentId": number, "userId": "ada"}


def request(layer, feature, settings, **documents):
    metadata = {"layer": layer, "feature": feature, "projectId": 1, "anchoringMode": "tokens", "crossSentence": False}
    return json.dumps({"metadata": metadata | settings, "typeSystem": types().to_xml(), **documents})


def predict(server, text, layer, feature, **settings):
    """The suggestions, once it is checked that all else came back as it was."""
    body = request(layer, feature, settings, document=text.sent())
    status, answer = server.ask(body, JSON, "/inception/predict")
    assert status == 200, answer
    cas = cassis.load_cas_from_xmi(answer["document"], types())
    suggestions = [structure for structure in cas.select(layer) if structure.get(PREDICTED)]
    for suggestion in suggestions:
        cas.remove(suggestion)
    assert cas.to_xmi().count("xmi:id") == text.cas.to_xmi().count("xmi:id")
    assert cassis.cas_to_comparable_text(cas) == cassis.cas_to_comparable_text(text.cas)
    return sorted(suggestions, key=lambda structure: (structure.begin, structure.end))


def labels(server, text, layer, feature, **settings):
    found = predict(server, text, layer, feature, **settings)
    return [(text.text[suggestion.begin : suggestion.end], suggestion.get(feature)) for suggestion in found]


def train(server, texts, layer, feature, **settings):
    documents = [text.sent(number) for number, text in enumerate(texts)]
    return server.ask(request(layer, feature, settings, documents=documents), JSON, "/inception/train")[0]
