"""Temporal links: which pairs of events and times are related, and how."""
