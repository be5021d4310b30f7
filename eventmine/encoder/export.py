"""Writes a trained network as ONNX graphs, the transformer at int8."""

import json
import logging
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from transformers import PreTrainedTokenizerBase

from eventmine.encoder.examples import Examples
from eventmine.encoder.network import WIDTH, Network


def export_graph(
    module: torch.nn.Module, inputs: dict[str, torch.Tensor], outputs: list[str], axis: int, path: Path
) -> None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # tracing remarks on the transformer's own code
        torch.onnx.export(
            module,
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {axis: "length"} for name in (*inputs, *outputs)},
            opset_version=17,
            dynamo=False,
        )


def export(network: Network, tokenizer: PreTrainedTokenizerBase, examples: Examples, folder: Path) -> None:
    network = network.cpu().eval()
    network.body.transformer.set_attn_implementation("eager")
    folder.mkdir(parents=True, exist_ok=True)
    pieces = torch.ones((1, 9), dtype=torch.int64)
    with tempfile.TemporaryDirectory() as scratch:
        full = Path(scratch, "body.onnx")
        export_graph(network.body, {"ids": pieces, "marks": pieces.clone()}, ["vectors"], 1, full)
        logging.disable(logging.WARNING)  # advice to preprocess, which gains nothing here
        # Seven-bit weights cannot overflow on processors without VNNI, so all laptops agree.
        quantize_dynamic(full, folder / "body.onnx", per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
        logging.disable(logging.NOTSET)
    tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    export_heads(network.heads, examples, folder)


def export_heads(heads: torch.nn.ModuleDict, examples: Examples, folder: Path, vocabulary: Sequence[str] = ()) -> None:
    for stage, rows in examples.rows.items():
        inputs = {
            "vectors": torch.zeros(2, rows.tokens.shape[1], WIDTH),
            "categories": torch.zeros((2, rows.categories.shape[1]), dtype=torch.int64),
        }
        export_graph(heads[stage], inputs, ["logits", "summary"], 0, folder / f"{stage}.onnx")
    description = {
        "width": WIDTH,
        "categories": examples.categories,
        "labels": examples.labels,
        "tasks": examples.tasks,
        "vocabulary": vocabulary,
    }
    (folder / "encoder.json").write_text(json.dumps(description), encoding="utf-8")
