"""The formats in which papers and citations are published."""
