"""The recipe of the `pathway` model: its training data in one schema, and the steps that learn from it."""
