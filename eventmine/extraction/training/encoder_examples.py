"""Restates corpora as the questions that the detectors will put to the encoder, with their answers."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from eventmine.document import Document, in_batches
from eventmine.encoder.examples import Examples, Rows
from eventmine.extraction.batch import Batch, Node, Text
from eventmine.extraction.config import Config
from eventmine.extraction.detectors.arguments import ArgumentCandidates
from eventmine.extraction.detectors.candidates import Candidates
from eventmine.extraction.detectors.entities import EntityCandidates
from eventmine.extraction.detectors.events import Couples, EventCandidates
from eventmine.extraction.detectors.modifications import ModificationCandidates
from eventmine.extraction.detectors.triggers import TriggerCandidates, word_tokens
from eventmine.extraction.gold import EntityGold, EventGold, Gold
from eventmine.extraction.heads import shown
from eventmine.extraction.preparation import as_raw_text, prepare
from eventmine.learning.problem import UNKNOWN, UNREVIEWED, YES
from eventmine.progress import Progress, silent
from eventmine.schema import Schema

_HEADS = (EntityCandidates, TriggerCandidates, ArgumentCandidates, Couples, ModificationCandidates)
# A word that is this often a trigger of a type is also put to the argument head where it is not.
_LOOKALIKE = 0.08


def _lookalikes(batches: Sequence[Batch], golds: Sequence[EventGold]) -> dict[str, list[str]]:
    seen = Counter(batch.lemmas[token] for batch in batches for token in word_tokens(batch).tolist())
    typed = Counter(
        (batch.lemmas[node.token], node.type)
        for batch, gold in zip(batches, golds, strict=True)
        for node in gold.triggers
    )
    types = defaultdict(list)
    for (lemma, type), count in sorted(typed.items()):
        if count >= _LOOKALIKE * seen[lemma]:
            types[lemma].append(type)
    return types


def _candidates(
    batch: Batch, schema: Schema, gold: EventGold | None, lookalikes: Mapping[str, list[str]]
) -> Iterator[Candidates]:
    triggers = TriggerCandidates(batch, schema, word_tokens(batch))
    nodes = [Node(token, type) for token in triggers.items for type in lookalikes.get(batch.lemmas[token], ())]
    active = set(triggers.items)
    nodes += [node for node in (gold.triggers if gold else ()) if node.token in active]
    pairs = ArgumentCandidates(batch, schema, dict.fromkeys(nodes, 1.0))
    yield from (triggers, pairs)
    if gold:
        yield EventCandidates(pairs, (gold.truth(pairs) == YES).astype(float)).couples
        yield ModificationCandidates(batch, schema, [each for each in gold.structures if each.trigger.token in active])


def _naming_entities(text: Text) -> list[range]:
    """Of unlabelled text, only these sentences are worth a teacher's time."""
    spans = ((number, span) for number, document in enumerate(text.documents) for span in document.entities)
    tokens = (token for number, span in spans for token in text.overlapping(number, span.start, span.end))
    return [text.sentences[number] for number in sorted({int(text.sentence_of[token]) for token in tokens})]


class _Collector:
    def __init__(self, schemas: Mapping[str, Schema]) -> None:
        tasks = {
            task: {head.stage: list(head.labels_of(schema)) for head in _HEADS} for task, schema in schemas.items()
        }
        labels = {head.stage: sorted({label for own in tasks.values() for label in own[head.stage]}) for head in _HEADS}
        self._examples = Examples([], [], [], [], {stage: each for stage, each in labels.items() if each}, tasks, {})
        self._categories = {"unknown": 0}
        self._rows: defaultdict[str, list[tuple[np.ndarray, ...]]] = defaultdict(list)

    def add(self, task: str, text: Text, sets: Iterator[Candidates], gold: Gold | None) -> None:
        examples, known = self._examples, self._categories
        numbers = np.zeros(len(text.sentences), np.int32)
        for sentence in text.active:
            numbers[text.sentence_of[sentence.start]] = len(examples.words)
            words, marks = shown(text, sentence)
            examples.words.append(words)
            examples.marks.append(marks)
            examples.labelled.append(gold is not None)
        for candidates in (each for each in sets if len(each) and each.labels):
            tokens, names = candidates.questions()
            labels = examples.labels[candidates.stage]
            categories = [[known.setdefault(name, len(known)) for name in (f"task {task}", *row)] for row in names]
            truth = np.full((len(candidates), len(labels)), UNKNOWN, np.int8)
            own = gold.truth(candidates) if gold else np.where(candidates.allowed, UNREVIEWED, UNKNOWN)
            truth[:, [labels.index(label) for label in candidates.labels]] = own
            relative = (tokens - text.first[tokens[:, :1]]).astype(np.int16)
            sentences = numbers[text.sentence_of[tokens[:, 0]]]
            self._rows[candidates.stage].append((sentences, relative, np.array(categories, np.int16), truth))

    def finish(self) -> Examples:
        examples = self._examples
        examples.categories.extend(self._categories)
        for stage in list(examples.labels):
            if columns := [np.concatenate(each) for each in zip(*self._rows[stage], strict=True)]:
                order = np.argsort(columns[0], kind="stable")
                examples.rows[stage] = Rows(*(column[order] for column in columns))
            else:
                del examples.labels[stage]
        return examples


def encoder_examples(
    tasks: Mapping[str, Sequence[Document]],
    unlabelled: Sequence[Document] = (),
    cache: Path | None = None,
    progress: Progress = silent,
    tagging: bool = True,
) -> Examples:
    """Each sentence comes with its entities masked and, for `tagging`, again as raw text.

    `unlabelled` documents have entities but no events. They are asked the first task's questions, for a teacher.
    """
    schemas = {task: Schema.learn(documents) for task, documents in tasks.items()}
    collector, config = _Collector(schemas), Config()
    for number, (task, documents) in enumerate(tasks.items()):
        progress("Preparing the encoder's examples", number / len(tasks))
        schema = schemas[task]
        batches = [prepare(each, schema, config, cache) for each in in_batches(documents)]
        golds = [EventGold(batch, schema) for batch in batches]
        lookalikes = _lookalikes(batches, golds)
        others = ((prepare(each, schema, config, cache), None) for each in in_batches(() if number else unlabelled))
        for batch, gold in (*zip(batches, golds, strict=True), *others):
            collector.add(task, batch, _candidates(batch, schema, gold, lookalikes), gold)
            if not tagging:
                continue
            text = as_raw_text(batch.documents)
            if not gold:
                text.active = _naming_entities(text)
            collector.add(task, text, iter([EntityCandidates(text, schema)]), EntityGold(text) if gold else None)
    return collector.finish()
