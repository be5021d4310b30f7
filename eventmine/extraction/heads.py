"""Puts the detectors' questions to the encoder."""

from dataclasses import dataclass

import numpy as np

from eventmine.encoder.inference import Encoder, HeadSet
from eventmine.encoder.inputs import as_proteins, show_entity, show_word, word_numbers
from eventmine.extraction.batch import Batch, Text
from eventmine.extraction.detectors.candidates import Candidates
from eventmine.extraction.retyping import with_known_types
from eventmine.learning.hashing import Floats

_ROWS = 2048  # candidates in one run of a head


def shown(text: Text, sentence: range) -> tuple[list[str], list[int]]:
    """A sentence's words and marks, as the encoder reads them."""
    words, marks = [], []
    for token in sentence:
        spans = text.entities.get(token)
        word, mark = show_entity(spans[0].type) if spans else show_word(text.words[token], text.glued(token))
        words.append(word)
        marks.append(mark)
    return words, marks


@dataclass(frozen=True)
class Heads:
    """An encoder answering for one of the tasks that it learned."""

    encoder: Encoder
    task: str

    def __post_init__(self) -> None:
        self.encoder.heads(self.task)  # so that damage shows on loading

    @property
    def _set(self) -> HeadSet:
        return self.encoder.heads(self.task)

    def vectors(self, text: Text) -> Floats:
        """One for each token, kept with the text for all the detectors."""
        heads = self._set
        if heads not in text.vectors:
            vectors = np.zeros((len(text.words), heads.width), np.float32)
            seen = self._as_seen(text)
            sentences = [shown(seen, sentence) for sentence in text.active]
            for_body = ((as_proteins(words, marks) if heads.adapter else words, marks) for words, marks in sentences)
            for sentence, (words, _), read in zip(text.active, sentences, self.encoder.read_all(for_body), strict=True):
                if heads.adapter:
                    inputs = {"vectors": read[None], "words": word_numbers(words, heads.vocabulary)[None]}
                    read = heads.adapter.run(None, inputs)[0][0]
                vectors[sentence.start : sentence.stop] = read
            text.vectors[heads] = vectors
        return text.vectors[heads]

    def _as_seen(self, text: Text) -> Text:
        """The body reads events well only around the entity types that it learned, and an adapter around any."""
        if isinstance(text, Batch) and text.config.retyping and not self._set.adapter:
            known = {name.removeprefix("target ") for name in self._set.categories}
            return with_known_types(text, known)
        return text

    def _run(self, candidates: Candidates) -> tuple[Floats, Floats]:
        tokens, names = candidates.questions()
        known = self._set.categories
        task, head = known[f"task {self.task}"], self._set.graphs[candidates.stage]
        categories = np.array([(task, *(known.get(name, 0) for name in row)) for row in names], np.int64)
        vectors = self.vectors(candidates.batch)
        logits, summaries = ([np.zeros((0, output.shape[1]), np.float32)] for output in head.get_outputs())
        for start in range(0, len(tokens), _ROWS):
            # A lone row takes another kernel, which rounds differently, so the first is always sent twice.
            rows = np.r_[start, start : min(start + _ROWS, len(tokens))]
            logit, summary = head.run(None, {"vectors": vectors[tokens[rows]], "categories": categories[rows]})
            logits.append(logit[1:])
            summaries.append(summary[1:])
        return np.vstack(logits), np.vstack(summaries)

    def logits(self, candidates: Candidates) -> Floats:
        """Log-odds for the candidates' labels; NaN for those that this task does not have."""
        logits = np.full((len(candidates), len(candidates.labels)), np.nan)
        if candidates.stage in self._set.graphs:
            own, all_labels = self._set.tasks[self.task][candidates.stage], self._set.labels[candidates.stage]
            shared = [label for label in candidates.labels if label in own]
            answers = self._run(candidates)[0][:, [all_labels.index(label) for label in shared]]
            logits[:, [candidates.labels.index(label) for label in shared]] = answers
        return logits

    def summary(self, candidates: Candidates) -> Floats:
        """What the encoder makes of each candidate, as a unit vector: features for a model that stacks on it."""
        if candidates.stage not in self._set.graphs:
            return np.zeros((len(candidates), 0))
        summaries = self._run(candidates)[1]
        return summaries / np.maximum(np.linalg.norm(summaries, axis=1, keepdims=True), 1e-6)
