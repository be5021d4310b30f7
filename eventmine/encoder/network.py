"""The encoder in PyTorch: a pretrained transformer that gives each word a vector, and a head for each detector."""

from itertools import combinations

import torch
from torch import Tensor, nn
from transformers import AutoModel

from eventmine.encoder.examples import Examples
from eventmine.encoder.inputs import MARKS
from eventmine.errors import EventMineError

# The same for every transformer, so that a small one can learn a large one's vectors and take over its heads.
WIDTH = 256


class Body(nn.Module):
    def __init__(self, name: str, layers: int | None = None) -> None:
        """Start from a Hugging Face name or folder. With `layers`, keep only that many, evenly spaced."""
        super().__init__()
        try:
            self.transformer = AutoModel.from_pretrained(name, dtype=torch.float32)
        except (OSError, ValueError) as error:
            raise EventMineError(f"{name} could not be loaded as a Hugging Face model: {error}") from error
        config = self.transformer.config
        if layers and layers < config.num_hidden_layers:
            lists = (each for each in self.transformer.modules() if isinstance(each, nn.ModuleList))
            stack = next(each for each in lists if len(each) == config.num_hidden_layers)
            kept = torch.linspace(0, len(stack) - 1, layers).round().tolist()
            for number in reversed(range(len(stack))):
                if number not in kept:
                    del stack[number]
            config.num_hidden_layers = layers
        self.marks = nn.Embedding.from_pretrained(torch.zeros(MARKS, self.pieces.embedding_dim), freeze=False)
        self.projection = nn.Sequential(nn.Linear(config.hidden_size, WIDTH), nn.LayerNorm(WIDTH))

    @property
    def pieces(self) -> nn.Embedding:
        return self.transformer.get_input_embeddings()

    def states(self, ids: Tensor, marks: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.transformer(inputs_embeds=self.pieces(ids) + self.marks(marks), attention_mask=mask)[0]

    def forward(self, ids: Tensor, marks: Tensor, mask: Tensor | None = None) -> Tensor:
        return self.projection(self.states(ids, marks, mask))


class Head(nn.Module):
    """Scores a row of word vectors with some categories, such as the task, the types and the distance."""

    def __init__(self, slots: int, categories: int, labels: int) -> None:
        super().__init__()
        self.slots = slots
        self.words = nn.Linear(WIDTH * slots * (slots + 1) // 2, WIDTH)
        self.categories = nn.Embedding.from_pretrained(torch.randn(categories, WIDTH) * 0.2, freeze=False)
        self.hidden = nn.Sequential(nn.GELU(), nn.Dropout(0.1), nn.Linear(WIDTH, WIDTH // 2), nn.GELU())
        self.labels = nn.Linear(WIDTH // 2, labels)
        nn.init.constant_(self.labels.bias, -3.0)

    def forward(self, vectors: Tensor, categories: Tensor) -> tuple[Tensor, Tensor]:
        """The log-odds, and a summary for models that stack on this one."""
        words = vectors.unbind(1)
        joined = torch.cat([*words, *(first * second for first, second in combinations(words, 2))], dim=1)
        hidden = self.hidden(self.words(joined) + self.categories(categories).sum(1))
        return self.labels(hidden), words[0] if self.slots == 1 else hidden


def heads_for(examples: Examples) -> nn.ModuleDict:
    heads = nn.ModuleDict()
    for stage, rows in examples.rows.items():
        heads[stage] = Head(rows.tokens.shape[1], len(examples.categories), len(examples.labels[stage]))
    return heads


class Network(nn.Module):
    def __init__(self, name: str, examples: Examples, layers: int | None = None) -> None:
        super().__init__()
        self.body = Body(name, layers)
        self.heads = heads_for(examples)
