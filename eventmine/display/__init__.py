"""Draws a document or a network, alike in the app, in notebooks and in HTML files."""
