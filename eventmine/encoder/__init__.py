"""A small transformer that gives the detectors a second opinion: ONNX inference, and its optional training."""
