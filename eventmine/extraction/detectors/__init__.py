"""The detectors: each lists its candidates and gives their features."""
