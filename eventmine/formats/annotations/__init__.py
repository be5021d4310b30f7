"""The formats that hold a text with its annotations."""
