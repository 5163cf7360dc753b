"""A pack, a model and a parser, joined: what the stages draw their rules and classifiers from."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, TypeVar, cast

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Cascade
from tr_engine.cascade.model import Design, Model, Part
from tr_engine.cascade.pack import Pack
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.standings import OPTIONAL_LAYERS, Standing, standings
from tr_engine.cascade.task import BaseTask, Task
from tr_engine.document import Document
from tr_engine.errors import ModelError, TrEngineError, did_you_mean
from tr_engine.language.rule import Rule
from tr_engine.language.spans import SpanFinder
from tr_engine.support.notices import notify
from tr_learners.linear import Arrays

if TYPE_CHECKING:
    from tr_engine.analysis.parse import Parser

T = TypeVar("T")


@dataclass(frozen=True)
class Options:
    """Choices that change how a note is read."""

    profile: str = "clinical"
    #: Read 03/04 as 3 April. None leaves it to what each note shows.
    day_first: bool | None = None
    #: The folder of OMOP tables from which events get their codes.
    vocabulary: Path | None = None


class Runtime:
    """Builds each task's span finder or cascade when it is first needed. Threads may share one."""

    def __init__(self, pack: Pack, model: Model, parser: "Parser | None", options: Options) -> None:
        if options.profile not in pack.settings.profiles:
            mend = did_you_mean(options.profile, pack.settings.profiles)
            raise TrEngineError(f"unknown profile {options.profile}; {mend}")
        self.pack = pack
        self.model = model.copy()
        self.parser = parser
        self.options = options
        self.profile = options.profile
        self._built: dict[Hashable, Any] = {}
        self._vouched: dict[Rule, bool] = {}
        self._missing: set[str] = set()
        self._lock = RLock()

    def __reduce__(self) -> tuple[type["Runtime"], tuple[Any, ...]]:
        return Runtime, (self.pack, self.model, self.parser, self.options)

    def copy(self) -> "Runtime":
        """A runtime whose model can be trained without changing this one's."""
        return Runtime(self.pack, self.model, self.parser, self.options)

    def built(self, key: Hashable, build: Callable[[], T]) -> T:
        """What `build` gives, made once and again only after the model changes."""
        if key not in self._built:
            with self._lock:
                if key not in self._built:
                    self._built[key] = build()
        return cast("T", self._built[key])

    def for_profile(self, profile: str) -> "Runtime":
        """The same pack and model under another profile."""
        options = replace(self.options, profile=profile)
        return self.built(options, lambda: Runtime(self.pack, self.model, self.parser, options))

    def with_pack(self, pack: Pack) -> "Runtime":
        """The same model and options with another pack. A missing layer is not reported a second time."""
        other = Runtime(pack, self.model, self.parser, self.options)
        other._missing = self._missing
        return other

    def note(self, document: Document) -> Note:
        """A document, ready to be analysed."""
        return Note(document, self.pack, self.parser)

    def corpus_notes(self, documents: Iterable[Document]) -> list[Note]:
        """Labelled documents, whose parses are cached on disk. Never use it for notes that are only annotated."""
        from tr_engine.analysis.parsers import CachedParser

        parser = CachedParser(self.parser) if self.parser else None
        return [Note(document, self.pack, parser) for document in documents]

    def part_name(self, task: BaseTask) -> str:
        """The name under which a model keeps what it learnt for a task."""
        return f"{task.name}.{self.profile}" if task.per_profile else task.name

    def part(self, task: BaseTask) -> Part | None:
        """What the model learnt for a task."""
        return self.model.parts.get(self.part_name(task))

    def revise(self, task: BaseTask, part: Part) -> None:
        """Replace a task's measurements or settings, and keep its arrays."""
        name = self.part_name(task)
        if name not in self.model.parts:
            self.model.put(name, part, {})
        self.model.parts[name] = part
        self._built.clear()

    def install(self, name: str, part: Part, arrays: Arrays) -> None:
        """Put a part into the model, for all that is built from now on."""
        self.model.put(name, part, arrays)
        self._built.clear()

    def usable(self, rules: Sequence[Rule], design: Design | None = None) -> list[Rule]:
        """The rules that a design allows and whose layers are present. A missing layer is reported once."""
        if design:
            groups = None if design.rule_groups is None else {"", *design.rule_groups}
            rules = [
                rule
                for rule in rules
                if rule.layers & OPTIONAL_LAYERS <= set(design.layers)
                and (groups is None or all(fact.group in groups for fact in rule.facts))
            ]
        probe = self.note(Document("", ""))
        missing = {layer for layer in set().union(*(rule.layers for rule in rules)) if not probe.has_layer(layer)}
        if unreported := missing - self._missing:
            self._missing |= unreported
            notify(f"rules that need {' or '.join(sorted(unreported))} are switched off, since it is not installed")
        return [rule for rule in rules if not rule.layers & missing]

    def vouches_for(self, rule: Rule) -> bool:
        """Whether the rule has a `yes` example that passes."""
        from tr_engine.cascade.examples import vouches

        if rule not in self._vouched:
            self._vouched[rule] = any(vouches(self, rule, example) for example in rule.examples)
        return self._vouched[rule]

    def standings(self, task: BaseTask, part: Part | None = None) -> list[Standing]:
        """A task's rules in rank order, by the model's measurements or by those of `part`."""
        part = part or self.part(task) or Part()
        return standings(self.usable(task.rules(self.pack, self.profile), part.design), part, self.pack.gate)

    def finder(self, task: SpanTask) -> SpanFinder:
        """A span task's rules, ready to run."""
        return self.built(task, lambda: SpanFinder(self.tie_order(task)))

    def tie_order(self, task: SpanTask) -> list[Rule]:
        """A span task's rules, most accurate first. They are not gated: accuracy only settles their ties."""

        def place(it: Standing) -> tuple[float, int, str]:
            # No data is not 0: such a rule goes behind the accurate ones, and ahead of the poor ones.
            untried = 1.0 if it.rule.always else self.pack.gate.accuracy
            return -(untried if it.tally.accuracy is None else it.tally.accuracy), -it.tally.applied, it.rule.name

        return [it.rule for it in sorted(self.standings(task), key=place)]

    def cascade(self, task: Task) -> Cascade:
        """A task's rules and SVM."""
        return self.built(task, lambda: self._cascade(task))

    def _cascade(self, task: Task) -> Cascade:
        part, name = self.part(task), self.part_name(task)
        if part and (foreign := sorted(set(part.labels) - set(task.labels_in(self.pack)))):
            raise ModelError(f"the model's {name} gives {', '.join(foreign)}, which the pack lacks; train it again")
        probe = self.note(Document("", ""))
        if part and (absent := [layer for layer in part.design.layers if not probe.has_layer(layer)]):
            raise ModelError(f"the model's {name} was trained with {' and '.join(absent)}, which is not installed")
        if part and (lacking := [fact for fact in part.added_facts if not task.facts.find(fact)]):
            raise ModelError(f"the model's {name} uses the fact {lacking[0]}; load the plugin that it was trained with")
        svm = self.model.linear(name) if part and "weights" in self.model.arrays(name) else None
        return Cascade(task, part or Part(), self.standings(task), svm)
