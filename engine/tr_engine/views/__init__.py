"""Timelines for people to read and for other tools to load. docs/views.md describes them."""
