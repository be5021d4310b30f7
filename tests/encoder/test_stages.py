import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

import eventmine
from eventmine.encoder import inference, stages


def test_stages_give_the_vectors_of_the_whole_graph_to_the_bit(monkeypatch):
    staged = eventmine.load("ge").encoder.encoder
    monkeypatch.setattr(inference, "in_stages", lambda content: [content])
    monkeypatch.setattr(inference, "_SENTENCES_AT_ONCE", 3)
    whole = inference.Encoder(staged.folder, 1)

    texts = ["protein binds protein .", "No", "protein binds protein .", "It was phosphorylated , and " * 60, "No"]
    sentences = [(text.split(), [2] * len(text.split())) for text in texts]
    assert len(staged._stages) > 1
    for sentence, vectors in zip(sentences, staged.read_all(sentences), strict=True):
        assert np.array_equal(vectors, whole.read(*sentence))


@pytest.mark.parametrize(("added", "count"), [("normed", 2), ("product", 1)])
def test_a_graph_stays_whole_if_a_tensor_passes_by_the_norm(monkeypatch, added, count):
    monkeypatch.setattr(stages, "_STAGE_BYTES", 1)
    shapes = {"first": (32, 32), "second": (32, 32), "scale": (32,)}
    weights = [numpy_helper.from_array(np.ones(shape, np.float32), name) for name, shape in shapes.items()]
    nodes = [
        helper.make_node("MatMul", ["x", "first"], ["product"]),
        helper.make_node("LayerNormalization", ["product", "scale"], ["normed"]),
        helper.make_node("MatMul", ["normed", "second"], ["change"]),
        helper.make_node("Add", ["change", added], ["y"]),
    ]
    given, wanted = ([helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)] for name in "xy")
    model = helper.make_model(helper.make_graph(nodes, "layer", given, wanted, weights))
    assert len(stages.in_stages(model.SerializeToString())) == count
