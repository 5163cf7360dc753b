"""Bringing packs and models of format 1 up to date."""
