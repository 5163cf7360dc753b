"""A rule pack for the engine's own tasks. Importing the stages makes their blocks known to the rule language."""

import tr_engine.stages  # noqa: F401
from tr_engine.cascade.pack import Pack

__all__ = ["Pack"]
