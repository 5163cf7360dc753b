"""New rules, mined from the cases that the cascade gets wrong or leaves to the SVM."""

from tr_engine.workbench.suggestions.choosing import Suggestion, suggest
from tr_engine.workbench.suggestions.writing import rule_file

__all__ = ["Suggestion", "rule_file", "suggest"]
