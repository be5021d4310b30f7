"""Remains until `Document` draws itself through `eventmine.display`."""

from eventmine.display.notebook import html

__all__ = ["html"]
