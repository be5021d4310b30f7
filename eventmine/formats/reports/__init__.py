"""Formats that are only written: tables and graphs."""
