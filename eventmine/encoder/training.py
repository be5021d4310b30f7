"""Trains an encoder: masked-language passes over the domain's text, fine-tuning, and distilling into a smaller one.

Every step keeps a checkpoint, and goes on from it when run again.
"""

import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from eventmine.encoder.batches import Feeder, Inputs, Question, QuestionFeeder
from eventmine.encoder.examples import Examples
from eventmine.encoder.network import Body, Network
from eventmine.encoder.recipe import Recipe
from eventmine.errors import EventMineError
from eventmine.learning.hashing import Indices
from eventmine.progress import Progress, part, silent

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# cuDNN's attention gave NaN gradients on padded bfloat16 batches (PyTorch 2.11).
torch.backends.cuda.enable_cudnn_sdp(False)
_CHECKPOINT_SECONDS = 300
_HEAD_RATE = 1e-3
_MASKED_IN_LANGUAGE_PASSES, _MASKED_IN_FINE_TUNING, _UNKNOWN_CATEGORIES = 0.2, 0.04, 0.08
_VECTOR_WEIGHT = 0.5  # of a word's squared distance from the teacher's vector


@dataclass(frozen=True)
class Schedule:
    name: str
    passes: int
    batch_size: int
    rate: float
    seed: int


def optimise(
    module: nn.Module,
    loss: Callable[[Indices], Tensor],
    feeder: QuestionFeeder,
    sentences: Indices,
    schedule: Schedule,
    work: Path,
    progress: Progress,
) -> None:
    """AdamW, with a warm-up and then linear decay."""
    groups = [
        {"params": [p for name, p in module.named_parameters() if ("transformer." in name) == pretrained], "peak": peak}
        for pretrained, peak in ((True, schedule.rate), (False, _HEAD_RATE))
    ]
    optimizer = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    path, step, saved = work / f"{schedule.name}.pt", 0, time.monotonic()
    identity = {**asdict(schedule), "sentences": len(sentences), "pieces": int(feeder.lengths[sentences].sum())}
    if path.exists():
        state = torch.load(path, map_location=DEVICE, weights_only=True)
        if state["identity"] != identity:
            raise EventMineError(f"{path} is from a run with other data or options: delete it, or use another folder")
        module.load_state_dict(state["module"])
        optimizer.load_state_dict(state["optimizer"])
        step = state["step"]
    random = np.random.default_rng(schedule.seed)
    batches = [
        batch for _ in range(schedule.passes) for batch in feeder.batches(sentences, schedule.batch_size, random)
    ]
    module.train()
    while step < len(batches):
        progress(f"Encoder: {schedule.name}", step / len(batches))
        torch.manual_seed(schedule.seed + step)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min((step + 1) / (0.06 * len(batches)), 1 - step / len(batches))
        with torch.autocast("cuda", torch.bfloat16, enabled=DEVICE == "cuda"):
            value = loss(batches[step])
        value.backward()
        nn.utils.clip_grad_norm_(module.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        step += 1
        if step == len(batches) or time.monotonic() - saved > _CHECKPOINT_SECONDS:
            if not value.isfinite():
                raise EventMineError(f"Training diverged in the {schedule.name} step: try another seed or batch size")
            state = {"module": module.state_dict(), "optimizer": optimizer.state_dict(), "step": step}
            torch.save({**state, "identity": identity}, path.with_suffix(".part"))
            path.with_suffix(".part").replace(path)
            saved = time.monotonic()
    module.eval()


def _masked(inputs: Inputs, share: float, feeder: Feeder) -> tuple[Inputs, Tensor]:
    """Hide some pieces of ordinary words."""
    hidden = (torch.rand(inputs.ids.shape, device=DEVICE) < share) & (inputs.marks > 1)
    return inputs._replace(ids=inputs.ids.masked_fill(hidden, feeder.tokenizer.mask_token_id)), hidden


def _vectors(body: Body, inputs: Inputs) -> Tensor:
    return body(inputs.ids, inputs.marks, inputs.mask).flatten(0, 1).index_select(0, inputs.words)


def _at(vectors: Tensor, words: Tensor) -> Tensor:
    """`vectors[words]`, whose gradient is slow where words repeat."""
    return vectors.index_select(0, words.flatten()).unflatten(0, words.shape)


def learn_language(body: Body, feeder: Feeder, schedule: Schedule, work: Path, progress: Progress) -> None:
    width, vocabulary = body.pieces.embedding_dim, body.pieces.num_embeddings
    guess = nn.Sequential(nn.Linear(body.transformer.config.hidden_size, width), nn.GELU(), nn.LayerNorm(width))
    module = nn.ModuleDict({"body": body, "guess": guess, "bias": nn.ParameterList([torch.zeros(vocabulary)])})

    def loss(sentences: Indices) -> Tensor:
        inputs = feeder.inputs(sentences)
        masked, hidden = _masked(inputs, _MASKED_IN_LANGUAGE_PASSES, feeder)
        states = body.states(masked.ids, masked.marks, masked.mask)[hidden]
        logits = functional.linear(guess(states), body.pieces.weight, *module["bias"].parameters())
        return functional.cross_entropy(logits, inputs.ids[hidden], reduction="sum") / max(len(states), 1)

    optimise(module.to(DEVICE), loss, feeder, feeder.fitting(), schedule, work, progress)


def question_loss(
    heads: nn.ModuleDict,
    vectors: Tensor,
    questions: dict[str, Question],
    teacher: tuple[nn.ModuleDict, Tensor] | None = None,
) -> Tensor:
    """The heads' cross-entropy with the truth or, given a teacher's heads and vectors, halfway to its opinion."""
    total = vectors.sum() * 0
    for stage, (words, categories, truth) in questions.items():
        # Hiding a type now and then teaches the head what to do with a type from another schema.
        hidden = torch.rand(categories.shape, device=DEVICE) < _UNKNOWN_CATEGORIES
        hidden[:, 0] = False
        categories = categories.masked_fill(hidden, 0)
        logits, _ = heads[stage](_at(vectors, words), categories)

        target, known = truth.clamp(min=0).float(), truth >= 0
        if teacher:
            with torch.no_grad():
                opinion = teacher[0][stage](_at(teacher[1], words), categories)[0].float().sigmoid()
            target, known = torch.where(known, (target + opinion) / 2, opinion), truth != -1
        total = total + functional.binary_cross_entropy_with_logits(logits.float(), target, known, reduction="sum")
    return total


def learn_tasks(
    network: Network,
    feeder: Feeder,
    sentences: Indices,
    schedule: Schedule,
    work: Path,
    progress: Progress,
    teacher: tuple[Network, Feeder] | None = None,
) -> None:
    """Learn from the truth and, with a teacher, from its vectors and its answers to every question."""

    def loss(batch: Indices) -> Tensor:
        inputs, _ = _masked(feeder.inputs(batch), _MASKED_IN_FINE_TUNING, feeder)
        questions = feeder.questions(batch)
        vectors = _vectors(network.body, inputs)
        if not teacher:
            return question_loss(network.heads, vectors, questions) / len(batch)
        with torch.no_grad():
            taught = _vectors(teacher[0].body, inputs if teacher[1] is feeder else teacher[1].inputs(batch))
        distance = _VECTOR_WEIGHT * (vectors - taught).square().mean(1).sum()
        return (distance + question_loss(network.heads, vectors, questions, (teacher[0].heads, taught))) / len(batch)

    optimise(network, loss, feeder, sentences, schedule, work, progress)


def fine_tune(name: str, examples: Examples, recipe: Recipe, work: Path, progress: Progress) -> tuple[Network, Feeder]:
    torch.manual_seed(recipe.seed)
    network = Network(name, examples, None if recipe.teacher else recipe.layers).to(DEVICE)
    feeder = Feeder(name, examples, DEVICE)
    # Wider transformers need gentler steps.
    rate = 0.06 / network.body.transformer.config.hidden_size
    if recipe.language_passes:
        schedule = Schedule("language", recipe.language_passes, 2 * recipe.batch_size, 2 * rate, recipe.seed)
        learn_language(network.body, feeder, schedule, work, part(progress, 0, 0.4))
    labelled = np.intersect1d(feeder.fitting(), np.flatnonzero(examples.labelled))
    schedule = Schedule("tasks", recipe.passes, recipe.batch_size, rate, recipe.seed)
    learn_tasks(network, feeder, labelled, schedule, work, part(progress, 0.4, 1))
    return network, feeder


def train_network(
    examples: Examples, recipe: Recipe, work: Path, progress: Progress = silent
) -> tuple[Network, Feeder]:
    work.mkdir(parents=True, exist_ok=True)
    if not recipe.teacher:
        return fine_tune(recipe.start, examples, recipe, work, progress)
    teacher, its_feeder = fine_tune(recipe.teacher, examples, recipe, work, part(progress, 0, 0.5))
    student = Network(recipe.start, examples, recipe.layers).to(DEVICE)
    student.heads.load_state_dict(teacher.heads.state_dict())
    feeder = Feeder(recipe.start, examples, DEVICE)
    if feeder.tokenizer.get_vocab() == its_feeder.tokenizer.get_vocab():
        its_feeder = feeder
    sentences = np.intersect1d(feeder.fitting(), its_feeder.fitting())
    schedule = Schedule("distilling", recipe.distilling_passes, 2 * recipe.batch_size, 5e-4, recipe.seed)
    learn_tasks(student, feeder, sentences, schedule, work, part(progress, 0.5, 1), (teacher, its_feeder))
    return student, feeder
