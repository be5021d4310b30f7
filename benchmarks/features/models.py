"""The models, on one text of many abstracts, through Python, spaCy and the server."""

import json
from functools import cache, partial
from itertools import islice
from pathlib import Path

import cassis
import spacy
from starlette.testclient import TestClient

import eventmine
from benchmarks import workloads
from benchmarks.features import Feature, Work
from eventmine.entities.identifiers import identify
from eventmine.extraction.config import Config
from eventmine.formats.annotations.features import TYPE_SYSTEM
from eventmine.formats.annotations.uima_types import ENTITY
from eventmine.remote.server.access import Admission
from eventmine.remote.server.application import application
from eventmine.statements import derive

_LONG = "abstracts in one"


@cache
def _pathway() -> eventmine.Model:
    return eventmine.load("pathway", threads=1)


def extraction(size: int, folder: Path) -> Work:
    return partial(_pathway(), workloads.modern(size).text)


def tagging(size: int, folder: Path) -> Work:
    return partial(_pathway().tagger.spans, workloads.modern(size).text)


def identifying(size: int, folder: Path) -> Work:
    return partial(identify, [workloads.modern(size)])


def deriving(size: int, folder: Path) -> Work:
    return partial(derive, *identify([workloads.joined(workloads.with_sentences(size))]))


@cache
def _nlp() -> spacy.Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("eventmine").model = _pathway()
    return nlp


def in_spacy(size: int, folder: Path) -> Work:
    nlp, text = _nlp(), workloads.modern(size).text
    return lambda: nlp(text)._.statements


def _posting(path: str, body: str, folder: Path) -> Work:
    served = application("pathway", folder, Admission(None, True), 2**22, lambda message: None)
    client = TestClient(served, "http://127.0.0.1", client=("127.0.0.1", 0))
    return lambda: client.post(path, content=body, headers={"Content-Type": "text/plain"}).raise_for_status()


def posting_text(path: str, size: int, folder: Path) -> Work:
    return _posting(path, workloads.modern(size).text, folder)


def predicting(size: int, folder: Path) -> Work:
    eventmine.write([workloads.modern(size)], folder, "uima-xmi")
    types = cassis.load_typesystem(folder / TYPE_SYSTEM)
    types.create_feature(ENTITY, "inception_internal_predicted", "uima.cas.Boolean")
    layer = {"layer": ENTITY, "feature": "label", "anchoringMode": "characters"}
    request = {
        "metadata": {**layer, "projectId": 1, "crossSentence": False},
        "typeSystem": types.to_xml(),
        "document": {"xmi": (folder / "joined.xmi").read_text("utf-8")},
    }
    return _posting("/inception/predict", json.dumps(request), folder)


def _drugprot(part: str, size: int) -> list[eventmine.Document]:
    return list(islice(eventmine.read(workloads.CORPORA / "drugprot" / part), size))


def learning_relations(size: int, folder: Path) -> Work:
    return partial(eventmine.train, _drugprot("train", max(size, 5)), Config(tag_entities=False))


@cache
def _of_relations() -> eventmine.Model:
    return eventmine.train(_drugprot("train", 20), Config(tag_entities=False))


def finding_relations(size: int, folder: Path) -> Work:
    return partial(_of_relations(), workloads.joined(_drugprot("devel", size)))


FEATURES = (
    Feature("tag entities", 20, _LONG, tagging),
    Feature("identify entities", 50, _LONG, identifying),
    Feature("derive statements", 50, _LONG, deriving),
    Feature("pathway in Python", 5, _LONG, extraction),
    Feature("pathway in spaCy", 5, _LONG, in_spacy),
    Feature("serve PubAnnotation", 5, _LONG, partial(posting_text, "/")),
    Feature("serve brat", 5, _LONG, partial(posting_text, "/brat")),
    Feature("serve INCEpTION", 5, _LONG, predicting),
    Feature("learn relations", 10, "abstracts", learning_relations),
    Feature("find relations", 5, _LONG, finding_relations),
)
