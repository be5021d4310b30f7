"""The detectors. Each is a `Candidates` class, which says what a new one must provide."""
