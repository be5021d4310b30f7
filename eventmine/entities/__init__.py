"""Finds the names of genes, chemicals, diseases and processes in text, and says what each one stands for.

`tagger` finds them and `identifiers` identifies them. `concepts` looks identifiers up, and `own_names` holds a
user's own list.
"""
