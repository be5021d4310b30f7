"""Prints the seconds that a bare BERT-base forward pass takes over a JSON list of sentences.

Loading and tokenizing are not counted. It imports nothing of ours, so that it can run under another interpreter.
"""

import json
import sys
import time
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

MODEL, BATCH = "google-bert/bert-base-cased", 16


def main() -> None:
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).eval()
    sentences = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    sentences.sort(key=lambda sentence: len(tokenizer.tokenize(sentence)))
    batches = [
        tokenizer(sentences[start : start + BATCH], padding=True, truncation=True, return_tensors="pt")
        for start in range(0, len(sentences), BATCH)
    ]
    with torch.inference_mode():
        model(**batches[0])
        start = time.perf_counter()
        for batch in batches:
            model(**batch)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
