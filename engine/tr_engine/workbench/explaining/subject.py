"""The note that is being explained, and the places in it that were asked about."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from tr_engine.analysis.note import Note
from tr_engine.cascade.task import Place
from tr_engine.language.batch import Batch
from tr_engine.language.facts import Vocabulary
from tr_engine.language.printing import statement
from tr_engine.language.rule import Rule
from tr_engine.runtime import Runtime
from tr_engine.workbench.contests import overlaps
from tr_engine.workbench.failed_patterns import text_of


@dataclass
class Subject:
    """`note` holds the engine's answers. It is never a corpus note, whose parse would be cached."""

    runtime: Runtime
    note: Note
    marks: Sequence[Place]
    #: A task or a rule was named, so it is explained even where a real run gives it nothing to do.
    insists: bool = False
    _listed: set[tuple[Vocabulary, str]] = field(default_factory=set)

    def name(self, places: Iterable[Place]) -> str:
        """A span or a pair, in its own words."""
        return " and ".join(text_of(self.note, *place) for place in places)

    def is_about(self, places: Sequence[Place]) -> bool:
        """Whether the places are the marked ones, one for one."""
        return len(places) == len(self.marks) and all(map(overlaps, sorted(places), self.marks))

    def facts(self, batch: Batch, name: str) -> Iterator[str]:
        """The facts about a batch's one instance, unless another task has listed them already."""
        if (batch.facts, name) in self._listed:
            return
        self._listed.add((batch.facts, name))
        yield "  facts:"
        for fact in batch.facts.concrete():
            if not fact.layer or self.note.has_layer(fact.layer):
                yield f"    {statement(fact, batch.column(fact)[0])}"

    def switched_off(self, rule: Rule) -> str | None:
        """Why the rule takes no part in this run, if it does not."""
        if rule.profiles and self.runtime.profile not in rule.profiles:
            return f"it is for another profile; this is {self.runtime.profile}, so pass --profile {rule.profiles[0]}"
        if missing := sorted(layer for layer in rule.layers if not self.note.has_layer(layer)):
            return f"it is switched off, since it needs {' and '.join(missing)}, which is not installed"
        return None
