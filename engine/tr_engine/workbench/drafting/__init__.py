"""Drafting the rules that would give a wanted answer."""

from tr_engine.workbench.drafting.drafts import draft

__all__ = ["draft"]
