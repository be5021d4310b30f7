"""Everything behind the pages: the workspace, curators' edits, queries over the collection, and retraining.

Only importing, refreshing and retraining load a model or spaCy.
"""
