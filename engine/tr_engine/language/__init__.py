"""The rule language: .tr text -> syntax tree -> checks -> compiled predicates. It knows nothing of time."""
