import pytest

import eventmine
from eventmine.encoder.recipe import Recipe
from eventmine.errors import EventMineError
from eventmine.scoring import evaluate

pytestmark = pytest.mark.torch


@pytest.fixture(scope="module")
def tiny(tmp_path_factory, sample_docs):
    """A two-layer BERT with random weights, in a folder as Hugging Face saves one."""
    import torch
    from tokenizers import BertWordPieceTokenizer, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    folder = tmp_path_factory.mktemp("tiny")
    pieces = BertWordPieceTokenizer()
    pieces.train_from_iterator([each.text for each in eventmine.read(sample_docs)], 600, show_progress=False)
    pieces.post_processor = processors.BertProcessing(
        *((name, pieces.token_to_id(name)) for name in ("[SEP]", "[CLS]"))
    )
    pieces.save(str(folder / "tokenizer.json"))
    PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), mask_token="[MASK]").save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=600, hidden_size=32, num_hidden_layers=2, num_attention_heads=2, intermediate_size=64
    )
    BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def examples(sample_docs):
    from eventmine.extraction.training.encoder_examples import encoder_examples

    return encoder_examples({"samples": list(eventmine.read(sample_docs))[:3]})


def test_the_command_distils_exports_and_gives_a_model_that_extracts(cli, tiny, sample_docs, tmp_path):
    options = ["--start", tiny, "--teacher", tiny, "--layers", 1, "--language-passes", 1, "--batch-size", 8]
    run = cli("train-encoder", sample_docs, "--out", tmp_path, *options, "--passes", 12, "--distilling-passes", 12)
    assert run.returncode == 0, run.stderr

    model, gold = eventmine.load(run.stdout.strip()), list(eventmine.read(sample_docs))
    assert model.encoder.encoder.folder.parent.parent == tmp_path
    assert evaluate(gold, model.pipe(gold)).total.f > 25


def test_onnx_gives_the_vectors_that_pytorch_gives(tiny, examples, tmp_path):
    import numpy as np
    import onnxruntime
    import torch

    from eventmine.encoder.export import export
    from eventmine.encoder.training import train_network

    network, feeder = train_network(examples, Recipe(tiny, passes=1), tmp_path)
    export(network, feeder.tokenizer, examples, tmp_path / "encoder")
    ids, marks = torch.arange(5, 42)[None], torch.arange(37)[None] % 10
    session = onnxruntime.InferenceSession(tmp_path / "encoder" / "body.onnx")
    exported = session.run(None, {"ids": ids.numpy(), "marks": marks.numpy()})[0]
    assert np.abs(exported - network.body(ids, marks).detach().numpy()).mean() < 0.05


def test_an_interrupted_run_resumes_to_the_same_weights(tiny, examples, tmp_path, monkeypatch):
    import torch

    from eventmine.encoder import training

    def interrupt(stage, fraction):
        if fraction > 0.7:
            raise KeyboardInterrupt

    recipe, fractions = Recipe(tiny, passes=2, batch_size=8), []
    whole, _ = training.train_network(examples, recipe, tmp_path / "whole")
    monkeypatch.setattr(training, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        training.train_network(examples, recipe, tmp_path / "broken", interrupt)
    resumed, _ = training.train_network(examples, recipe, tmp_path / "broken", lambda _, done: fractions.append(done))

    assert fractions[0] > 0.7
    torch.testing.assert_close(resumed.state_dict(), whole.state_dict())
    with pytest.raises(EventMineError, match="other data or options"):
        training.train_network(examples, Recipe(tiny, passes=3), tmp_path / "broken")
