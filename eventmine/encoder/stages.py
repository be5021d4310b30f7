"""Cuts a transformer's graph into stages whose weights fit in a processor's cache.

A sentence is so short that fetching the weights from memory takes a quarter of its time. So many sentences pass
through one stage before any goes on to the next. The operations are the same, and so are the results, to the bit.
"""

from collections.abc import Iterable
from itertools import pairwise

import onnx
from onnx import helper

_STAGE_BYTES = 1_500_000  # a stage ends at the first place to cut after this many
_SMALL_BYTES = 1000  # constants that stages may share


def in_stages(content: bytes) -> list[bytes]:
    """Graphs to run in order. Each takes its inputs, by name, from those of the whole or the outputs of the one before.

    A transformer that keeps more than one tensor from layer to layer stays whole.
    """
    model = onnx.load_from_string(content)
    graph = model.graph
    weights = {weight.name: weight for weight in graph.initializer}
    sizes = {name: len(weight.raw_data) for name, weight in weights.items()}
    cuts = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in _cuts(graph, sizes)]

    stages, taken = [], set[str]()
    for given, wanted in pairwise([[], *([cut] for cut in cuts), list(graph.output)]):
        nodes, needed = _between(graph, given, wanted)
        own = {name for name in needed if sizes.get(name, 0) > _SMALL_BYTES}
        if own & taken:
            return [content]
        taken |= own

        inputs = [*given, *(value for value in graph.input if value.name in needed)]
        stage = onnx.ModelProto(ir_version=model.ir_version, opset_import=model.opset_import)
        stage.graph.CopyFrom(helper.make_graph(nodes, graph.name, inputs, wanted))
        stage.graph.initializer.extend(weight for name, weight in weights.items() if name in needed)
        stages.append(stage.SerializeToString())
    return stages


def _cuts(graph: onnx.GraphProto, sizes: dict[str, int]) -> list[str]:
    """The tensors at which to cut: in BERT and its kind, all that follows a layer's norm depends on it alone."""
    cuts, size = [], 0
    for node in graph.node:
        if node.op_type.startswith("MatMul"):
            size += sum(sizes.get(name, 0) for name in node.input)
        if node.op_type == "LayerNormalization" and size >= _STAGE_BYTES:
            cuts.append(node.output[0])
            size = 0
    results = {value.name for value in graph.output}
    return [name for name in cuts if name not in results]


def _between(
    graph: onnx.GraphProto, given: Iterable[onnx.ValueInfoProto], wanted: Iterable[onnx.ValueInfoProto]
) -> tuple[list[onnx.NodeProto], set[str]]:
    """The nodes that compute the wanted tensors from the given ones, and the names of all that they read."""
    known, needed = {value.name for value in given}, {value.name for value in wanted}
    nodes = []
    for node in reversed(graph.node):
        if any(name in needed and name not in known for name in node.output):
            nodes.append(node)
            needed.update(node.input)
    return nodes[::-1], needed
