"""Trains the spaCy pipeline (sentences, tags, lemmas, dependencies) on CoNLL-U treebanks."""

import random
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import conllu
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import fix_random_seed, minibatch

WIDTH = 96
_LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": WIDTH, "upstream": "*"}
_SENTENCES_PER_PASSAGE = 6
_SENTER_PASSES = 3


@dataclass(frozen=True)
class ParserScores:
    """Percentages on gold tokens. Attachment scores leave punctuation out, as spaCy's scorer does."""

    las: float
    uas: float
    tags: float
    lemmas: float
    sentences: float


def read_treebank(nlp: Language, paths: Iterable[Path]) -> Iterator[Doc]:
    """Yield one gold Doc per sentence."""
    for path in paths:
        for sentence in conllu.parse(path.read_text(encoding="utf-8")):
            words = [word for word in sentence if isinstance(word["id"], int)]
            yield Doc(
                nlp.vocab,
                words=[word["form"] for word in words],
                tags=[word["xpos"] or word["upos"] for word in words],
                lemmas=[word["lemma"].lower() for word in words],
                heads=[(word["head"] or word["id"]) - 1 for word in words],
                deps=[word["deprel"] if word["head"] else "ROOT" for word in words],
            )


def _example(gold: Doc) -> Example:
    return Example(Doc(gold.vocab, words=[token.text for token in gold]), gold)


def _passages(sentences: list[Doc]) -> list[Example]:
    return [_example(Doc.from_docs(group)) for group in minibatch(sentences, _SENTENCES_PER_PASSAGE)]


def _blank_pipeline() -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("senter")
    nlp.add_pipe(
        "tok2vec",
        config={"model": {"width": WIDTH, "depth": 4, "embed_size": 5000, "maxout_pieces": 3}},
    )
    head = {"@architectures": "spacy.Tagger.v2", "tok2vec": _LISTENER}
    nlp.add_pipe("tagger", config={"model": head})
    nlp.add_pipe("trainable_lemmatizer", config={"model": head, "backoff": "lower", "min_tree_freq": 8})
    parser = {
        "@architectures": "spacy.TransitionBasedParser.v2",
        "state_type": "parser",
        "extra_state_tokens": False,
        "hidden_width": 96,
        "maxout_pieces": 2,
        "use_upper": True,
        "tok2vec": _LISTENER,
    }
    nlp.add_pipe("parser", config={"model": parser})
    return nlp


def evaluate_parser(nlp: Language, paths: Iterable[Path]) -> ParserScores:
    """Score a pipeline on gold tokens; the parser also gets gold sentences."""
    gold = list(read_treebank(nlp, paths))
    examples = [_example(sentence) for sentence in gold]
    for example in examples:
        for token in example.predicted:
            token.is_sent_start = token.i == 0
    with nlp.select_pipes(disable="senter"):
        scores = nlp.evaluate(examples)
    with nlp.select_pipes(enable="senter"):
        sentences = nlp.evaluate(_passages(gold))["sents_f"]
    figures = [scores[name] for name in ("dep_las", "dep_uas", "tag_acc", "lemma_acc")]
    return ParserScores(*(round(100 * figure, 2) for figure in (*figures, sentences)))


def train_parser(
    paths: Iterable[Path],
    out: Path,
    passes: int = 12,
    seed: int = 0,
    after_pass: Callable[[Language], None] = lambda nlp: None,
) -> None:
    """Train a pipeline, saving it to `out` after every pass."""
    fix_random_seed(seed)
    shuffle = random.Random(seed).shuffle
    nlp = _blank_pipeline()
    gold = list(read_treebank(nlp, paths))
    examples = [_example(sentence) for sentence in gold]
    optimizer = nlp.initialize(lambda: examples)

    passages = _passages(gold)
    for _ in range(_SENTER_PASSES):
        shuffle(passages)
        for batch in minibatch(passages, 8):
            nlp.get_pipe("senter").update(batch, drop=0.1, sgd=optimizer)  # type: ignore[attr-defined]

    optimizer.averages = {}  # the running average of the weights parses better than the last ones
    seen, total = 0, passes * len(examples)
    for _ in range(passes):
        shuffle(examples)
        for batch in minibatch(examples, 32):
            optimizer.learn_rate = 0.0015 * min(1.0, 0.1 + 1.2 * (1 - seen / total))
            nlp.update(batch, drop=0.1, sgd=optimizer, exclude=["senter"])
            seen += len(batch)
        with nlp.use_params(optimizer.averages):
            nlp.to_disk(out)
            after_pass(nlp)
