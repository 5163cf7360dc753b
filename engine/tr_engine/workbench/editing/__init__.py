"""The language server, and what it knows of a place in a rule file."""
