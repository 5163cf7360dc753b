"""Ordered, labelled trees as flat tuples: cheap to hash, and never too deep for Python."""

#: Each node's hashed label and its number of children. Children come before their parent, so the root is last.
Tree = tuple[tuple[int, int], ...]
