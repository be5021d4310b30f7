"""Tokens, sentences, lemmas, dependency parses and abbreviations."""
