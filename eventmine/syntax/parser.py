"""Runs spaCy pipelines over documents whose entities are single tokens."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise

from spacy.tokens import Doc

from eventmine.document import Document
from eventmine.syntax import lists, pipelines
from eventmine.syntax.parse import Parse, Tokens, Tree
from eventmine.syntax.pipelines import BUNDLED
from eventmine.syntax.tokens import tokenize
from eventmine.syntax.typography.characters import LINE_BREAK

# Parsers read every entity as this gene name, which CRAFT uses often and always as a noun.
PLACEHOLDER = "Dmrt7"
# A longer run without a sentence end is a table or a list. It is split, to bound the work on it.
LONGEST_SENTENCE = 250

_STOPS = frozenset(".?!")
_CLOSERS = frozenset(")]\"'”’")
_CONTEXT = 3  # tokens on each side that the sentence model sees
_BATCH = 64
_STOPS_AT_ONCE = 2000  # for the sentence model, whose memory grows with them

Wanted = Callable[[Sequence[str]], bool]


def _masked(tokens: Tokens) -> list[str]:
    words = list(tokens.words)
    for token in tokens.entities:
        words[token] = PLACEHOLDER
    return words


def _line_starts(tokens: Tokens) -> set[int]:
    """Tokens that open a paragraph or follow a heading. The view keeps a few breaks that are in doubt."""
    starts = set()
    view, line_start = tokens.view, 0
    for line_break in LINE_BREAK.finditer(view.text):
        line = view.text[line_start : line_break.start()]
        line_start = line_break.end()
        _, end = view.original(*line_break.span())
        token = bisect_right(tokens.ends, end)
        if token in (0, len(tokens.words)) or tokens.starts[token] < end:
            continue
        previous, word = tokens.words[token - 1], tokens.words[token]
        running = previous in {",", "-", "("} or (previous.islower() and len(previous) <= 4)
        continues = word.islower() or word in {"(", ")", ","} or (token in tokens.entities and 55 <= len(line) <= 90)
        if not line.strip() or previous in _STOPS or not (running or continues):
            starts.add(token)
    return starts


def _predicted_starts(words: list[str], candidates: list[int]) -> set[int]:
    """The model is convolutional, so the words around the candidates are all that it needs."""
    around = {near for token in candidates for near in range(token - _CONTEXT, token + _CONTEXT)}
    shown = [token for token in sorted(around) if 0 <= token < len(words)]
    with pipelines.running(str(BUNDLED)) as nlp:
        doc = nlp.get_pipe("senter")(Doc(nlp.vocab, words=[words[token] for token in shown]))
        opening = {token for token, start in zip(shown, doc.to_array("SENT_START"), strict=True) if start == 1}
    return opening.intersection(candidates)


def _sentences(tokens: Tokens) -> list[range]:
    words = _masked(tokens)

    def follows_stop(token: int) -> bool:
        return words[token - 1][-1] in _STOPS or (words[token - 1] in _CLOSERS and words[token - 2] in _STOPS)

    candidates = [token for token in range(1, len(words)) if not tokens.glued[token] and follows_stop(token)]
    starts = _line_starts(tokens) | {0, len(words)}
    for first in range(0, len(candidates), _STOPS_AT_ONCE):
        starts |= _predicted_starts(words, candidates[first : first + _STOPS_AT_ONCE])
    # An entity hides its first letter's case from the model, and a lone full stop before it is no abbreviation.
    starts.update(token for token in candidates if token in tokens.entities and words[token - 1] == ".")

    sentences = []
    for start, stop in pairwise(sorted(starts)):
        firsts = range(start, stop, LONGEST_SENTENCE)
        sentences += [range(first, min(first + LONGEST_SENTENCE, stop)) for first in firsts]
    return sentences


def segment(document: Document, shorten_lists: bool = False) -> Tokens:
    """Split a document into tokens and sentences, neither of which ends inside an entity."""
    with pipelines.LOCK:
        tokens = tokenize(document.text, document.entities)
    if shorten_lists:
        tokens = lists.shortened(tokens)
    tokens.sentences.extend(_sentences(tokens))
    return tokens


def _has_lemma(word: str) -> bool:
    """CRAFT's lemmas turn every digit into 0, so symbols keep their own form."""
    return word.isalpha() or word.replace("-", "").isalpha()


def _trees(name: str, documents: Sequence[Tokens], wanted: Wanted | None) -> list[Tree]:
    trees, jobs = [], []
    for tokens in documents:
        words = _masked(tokens)
        size = len(words)
        trees.append(Tree([word.lower() for word in words], [""] * size, list(range(size)), ["ROOT"] * size))
        for sentence in tokens.sentences:
            part = words[sentence.start : sentence.stop]
            if wanted is None or any(token in tokens.entities for token in sentence) or wanted(part):
                jobs.append((trees[-1], sentence, part))
    jobs.sort(key=lambda job: len(job[1]))

    with pipelines.running(name) as nlp:
        strings = nlp.vocab.strings
        docs = (Doc(nlp.vocab, words=part, sent_starts=[True, *[False] * (len(part) - 1)]) for _, _, part in jobs)
        for (tree, sentence, _), doc in zip(jobs, nlp.pipe(docs, batch_size=_BATCH, disable=["senter"]), strict=True):
            place = slice(sentence.start, sentence.stop)
            lemmas, tags, labels, heads = doc.to_array(["LEMMA", "TAG", "DEP", "HEAD"]).T
            known = zip(lemmas.tolist(), tree.lemmas[place], strict=True)
            tree.lemmas[place] = [
                strings[lemma].lower() if lemma and _has_lemma(word) else word for lemma, word in known
            ]
            tree.tags[place] = [strings[tag] for tag in tags.tolist()]
            tree.labels[place] = [strings[label] for label in labels.tolist()]
            tree.heads[place] = (heads.astype("int64") + sentence).tolist()
    return trees


def parse(documents: Sequence[Document], parsers: Sequence[str] = (), wanted: Wanted | None = None) -> list[Parse]:
    """Parse with the bundled pipeline, and with each of `parsers`: installed spaCy pipelines or their folders.

    With `wanted`, a sentence that has no entity is parsed only if `wanted` accepts its words.
    """
    return parse_tokens([segment(document) for document in documents], parsers, wanted)


def parse_tokens(segmented: Sequence[Tokens], parsers: Sequence[str] = (), wanted: Wanted | None = None) -> list[Parse]:
    """As `parse`, for documents that are already split."""
    readings = [_trees(name, segmented, wanted) for name in (str(BUNDLED), *parsers)]
    return [Parse.of(tokens, trees) for tokens, *trees in zip(segmented, *readings, strict=True)]
