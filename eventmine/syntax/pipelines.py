"""Loads spaCy pipelines as data. A stored model names its parsers, so no name may lead to an import."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import spacy
from spacy import attrs
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from thinc.api import Model, NumpyOps
from threadpoolctl import ThreadpoolController

from eventmine.errors import EventMineError

BUNDLED = Path(__file__).parent.parent / "models" / "parser"
LOCK = threading.Lock()  # spaCy's memory zones are not safe across threads
_BLAS = ThreadpoolController()
_READ_OF_A_WORD = (attrs.NORM, attrs.LOWER, attrs.PREFIX, attrs.SUFFIX, attrs.SHAPE, attrs.IS_SPACE)
# By these keys a configuration would have spaCy import another package, or read another pipeline.
_LOADS_MORE = frozenset(("source", "@callbacks", "@readers"))


@spacy.registry.tokenizers("eventmine.unused_tokenizer")
def _unused_tokenizer() -> object:
    """Pipelines get ready-made tokens, so they need not spend their start on compiling rules."""
    return lambda nlp: Tokenizer(nlp.vocab)


def _folder(name: str) -> Path:
    """The folder of a pipeline's data: inside an installed package, which is found but not imported, or as given."""
    module = name.replace("-", "_")
    spec = find_spec(module) if module.isidentifier() and not module.startswith("_") else None
    packages = (spec.submodule_search_locations or ()) if spec else ()
    packaged = [config.parent for package in packages for config in Path(package).glob("*/config.cfg")]
    for folder in (*sorted(packaged), Path(name)):
        if (folder / "config.cfg").is_file() and (folder / "meta.json").is_file():
            return folder
    if spec or Path(name).exists():
        raise EventMineError(f"{name!r} is not a spaCy pipeline: it has no config.cfg and meta.json")
    raise EventMineError(f"The spaCy pipeline {name!r} is not installed: install it, or give its folder")


def _loads_more(section: object) -> bool:
    if not isinstance(section, Mapping):
        return False
    return not _LOADS_MORE.isdisjoint(section) or any(map(_loads_more, section.values()))


@cache
def _pipeline(name: str) -> Language:
    folder = _folder(name)
    try:
        config = spacy.util.load_config(folder / "config.cfg", interpolate=True)
        if _loads_more(config["nlp"]) or _loads_more(config["components"]):
            raise EventMineError(f"The spaCy pipeline {name!r} is refused: its configuration loads other code")
        nlp = spacy.load(
            folder,
            config={"nlp": {"tokenizer": {"@tokenizers": "eventmine.unused_tokenizer"}}},
            exclude=["tokenizer", "ner"],
        )
    except (OSError, ValueError, KeyError, ImportError) as error:
        raise EventMineError(f"The spaCy pipeline {name!r} cannot be loaded: {error}") from error

    if folder == BUNDLED:  # every word is new in each memory zone, and spaCy would work out 20 attributes for it
        vocabulary: Any = nlp.vocab
        vocabulary.lex_attr_getters = {name: vocabulary.lex_attr_getters[name] for name in _READ_OF_A_WORD}

    # NumPy's matrix products give the same parses as spaCy's own in 60% of the time.
    ops = NumpyOps(use_blis=False)
    for _, component in nlp.pipeline:
        if isinstance(model := getattr(component, "model", None), Model):
            for layer in model.walk():
                layer.ops = ops
    return nlp


@contextmanager
def running(name: str) -> Iterator[Language]:
    """A pipeline, with one BLAS thread, since more only spin, and a memory zone, which keeps long runs flat."""
    with LOCK, _BLAS.limit(limits=1), (nlp := _pipeline(name)).memory_zone():
        yield nlp
