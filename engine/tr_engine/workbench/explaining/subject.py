"""The run that is being explained, and the places in it that were asked about."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tr_engine.analysis.note import Note
from tr_engine.cascade.task import Place
from tr_engine.document import Document
from tr_engine.language.rule import Rule
from tr_engine.workbench.failed_patterns import text_of
from tr_engine.workbench.runs import Run, Runner


@dataclass
class Subject:
    """The note of its `run` is never a corpus note, whose parse would be cached."""

    runner: Runner
    #: The document as it was given.
    document: Document
    run: Run
    marks: Sequence[Place]
    #: A task or a rule was named, so it is explained even where a real run gives it nothing to do.
    insists: bool = False

    @property
    def note(self) -> Note:
        """The note, with the engine's answers."""
        return self.run.note

    def name(self, places: Iterable[Place]) -> str:
        """A span or a pair, in its own words."""
        return " and ".join(text_of(self.note, *place) for place in places)

    def without(self, place: Place) -> Document:
        """The document with the words at a place turned into nonsense of the same length."""
        text, (start, end) = self.document.text, place
        return replace(self.document, text=text[:start] + re.sub(r"[^\W\d]", "q", text[start:end]) + text[end:])

    def switched_off(self, rule: Rule) -> str | None:
        """Why the rule takes no part in this run, if it does not."""
        if rule.profiles and self.runner.profile not in rule.profiles:
            return f"it is for another profile; this is {self.runner.profile}, so pass --profile {rule.profiles[0]}"
        if missing := sorted(layer for layer in rule.layers if not self.note.has_layer(layer)):
            return f"it is switched off, since it needs {' and '.join(missing)}, which is not installed"
        return None
