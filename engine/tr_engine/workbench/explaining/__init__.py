"""Why the engine gave an answer, and why a rule did not."""

from tr_engine.workbench.explaining.report import explain

__all__ = ["explain"]
