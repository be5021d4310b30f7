"""The parts of `scripts.build_names`: one module for each kind of concept."""
