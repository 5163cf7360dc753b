"""Results on a corpus, kept on disk together with a record of all that they were made from.

The work is done on a pack that notes each word list and each kind of rule that is read. An entry is used again only
while these are unchanged, so it cannot go stale, and an edit to anything else leaves it in use.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct, msgpack

from tr_engine.analysis.note import Note
from tr_engine.analysis.parsers import parser_version
from tr_engine.cascade.registry import all_tasks
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.cascade.task import BaseTask
from tr_engine.corpora import Corpus
from tr_engine.document import Document
from tr_engine.language.facts import Fact
from tr_engine.language.rule import Rule
from tr_engine.language.words import WordList
from tr_engine.pack import Pack
from tr_engine.runtime import Runtime
from tr_engine.support import cache

T = TypeVar("T")
Item = TypeVar("Item")

_CODE = ("**/*.py", "../tr_learners/*.py", "../../learners/tr_learners/*.py")
#: An edit that is undone, or an old pack beside a new one, finds its results still there.
_VERSIONS_KEPT = 3
_SPARE_ITEMS = 1000


class _Entry(Struct, array_like=True):
    #: The digest of each thing that was read, by its name.
    reads: dict[str, str]
    value: Raw


class _WatchedPack(Pack):
    """A pack that notes what is read of it."""

    def __init__(self, pack: Pack, reads: set[str]) -> None:
        self._pack = pack
        self._reads = reads
        self.folder, self.settings, self.gate = pack.folder, pack.settings, pack.gate

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._pack, name)
        self._reads.add("everything")
        return found

    def words(self, name: str) -> WordList:
        self._reads.add(f"words {name.partition('.')[0]}")
        return self._pack.words(name)

    def rules(self, keyword: str | None = None, profile: str | None = None) -> list[Rule]:
        self._reads.add(f"rules {keyword}" if keyword else "everything")
        return self._pack.rules(keyword, profile)


class _WatchedNote(Note):
    """A note whose summaries are worked out on a twin, so that the rules behind them do not count as read."""

    def __init__(self, note: Note, twin: Note, reads: set[str]) -> None:
        super().__init__(note.document, note.pack, note.parser)
        self._twin = twin
        self._reads = reads
        self._summaries = _summaries().values()

    def derived(self, build: Callable[[Note], T]) -> T:
        if build not in self._summaries:
            return super().derived(build)
        self._reads.add(f"summary {build.__name__}")
        return self._twin.derived(build)


class Ledger:
    """Remembers what is worked out for a task from `runtime` and `notes`. Use no other runtime for that work."""

    def __init__(self, runtime: Runtime, task: BaseTask, corpora: Sequence[Corpus] = ()) -> None:
        self.corpora = corpora
        self._task = task
        self._pack, self._plain_runtime = runtime.pack, runtime
        # A task sees only what another's span rules match in the corpus, so an edit that matches nothing leaves it be.
        others = [it for it in all_tasks() if it is not task] if corpora else []
        self._other_spans = {it.keyword: it for it in others if isinstance(it, SpanTask)}
        self._reads = {"setting"}
        self._digests: dict[str, str] = {}
        self.runtime = runtime.with_pack(_WatchedPack(runtime.pack, self._reads))
        # Nothing tells when code from outside the package changes.
        self._keeps = _is_own(task) and all(map(_has_own_facts, all_tasks()))

    @cached_property
    def notes(self) -> dict[Note, Corpus]:
        """Every labelled note, and the corpus that it is from."""
        pairs = zip(self._whole_notes.items(), self._summariser._whole_notes, strict=True)
        return {_WatchedNote(note, twin, self._reads): corpus for (note, corpus), twin in pairs}

    @cached_property
    def _summariser(self) -> "Ledger":
        return Ledger(self._plain_runtime, self._task, self.corpora)

    @cached_property
    def _whole_notes(self) -> dict[Note, Corpus]:
        return {note: corpus for corpus in self.corpora for note in self.runtime.corpus_notes(self._task.documents(corpus))}

    def remember(self, name: str, kind: Any, compute: Callable[[], T]) -> T:
        """What `compute` gives, which has the type `kind`, from the disk if nothing that it read has changed."""
        value: T | None = self._fetch(name, kind)
        if value is None:
            self.store(name, value := compute())
        return value

    def remember_each(self, name: str, kind: Any, items: Mapping[str, Item], compute: Callable[[Item], T]) -> list[T]:
        """Like `remember`, for items under keys that change when they do. Only the new ones are computed."""
        known: dict[str, T] = (self._fetch(name, dict[str, kind]) if items else None) or {}
        current = {key: known[key] if key in known else compute(item) for key, item in items.items()}
        if not current.keys() <= known.keys():
            spare = islice((key for key in known if key not in current), _SPARE_ITEMS)
            self.store(name, current | {key: known[key] for key in spare})
        return list(current.values())

    def store(self, name: str, value: object) -> None:
        """Keep a value for `remember`. One that is no plain data is simply worked out again next time."""
        if self._keeps:
            with suppress(TypeError, OverflowError, UnicodeEncodeError):
                entry = _Entry({read: self._digest(read) for read in self._reads}, Raw(msgpack.encode(value)))
                setting = self._digest("setting")
                others = [it for it in self._entries(name) if it.reads["setting"] == setting and not self._holds(it)]
                cache.store("results", self._key(name), msgpack.encode([entry, *others][:_VERSIONS_KEPT]))

    def _fetch(self, name: str, kind: Any) -> Any:
        for entry in filter(self._holds, self._entries(name)):
            with suppress(msgspec.DecodeError):
                value = msgpack.decode(entry.value, type=kind)
                self._reads.update(entry.reads)  # what is made from the value depends on these too
                return value
        return None

    def _entries(self, name: str) -> list[_Entry]:
        stored = cache.fetch("results", self._key(name)) if self._keeps else None
        try:
            return msgpack.decode(stored or b"", type=list[_Entry])
        except (msgspec.DecodeError, UnicodeDecodeError):
            return []

    def _key(self, name: str) -> str:
        return cache.digest(name, repr(self.runtime.options), *(f"{it.ranks} {it.digest}" for it in self.corpora))

    def _holds(self, entry: _Entry) -> bool:
        return all(self._digest(read) == digest for read, digest in entry.reads.items())

    def _digest(self, read: str) -> str:
        if read not in self._digests:
            self._digests[read] = cache.digest(*self._content(*read.partition(" ")[::2]))
        return self._digests[read]

    def _content(self, kind: str, name: str) -> Iterable[str | bytes]:
        runtime, pack = self.runtime, self._pack
        if kind == "words":
            return [block.digest] if (block := pack.ruleset.definitions.get(name)) else []
        if kind == "summary":
            return [self._summariser._summary(name)]
        model, tasks = runtime.model, all_tasks()
        if kind == "setting":
            probe = runtime.note(Document("", ""))
            taskless = model.parts.keys() - set(map(runtime.part_name, tasks))
            return [
                cache.code_digest(*_CODE),
                parser_version(runtime.parser) if runtime.parser else "",
                repr([layer for layer in sorted(OPTIONAL_LAYERS) if probe.has_layer(layer)]),
                repr(msgspec.structs.replace(pack.settings, gate=None, corpus=[])),
                *(f"{it} {part.extra}" for it, part in sorted(model.parts.items()) if part.extra),
                *(f"{it} {model.checksum(it)} {model.parts[it].labels}" for it in sorted(taskless)),
            ]
        if kind == "rules" and name in self._other_spans:
            return [self._matches(self._other_spans[name])]
        # A task's part is used only along with its rules.
        names = (runtime.part_name(task) for task in tasks if name in ("", task.keyword))
        parts = [(model.parts[it], model.checksum(it)) for it in names if it in model.parts]
        ranking = msgpack.encode([pack.gate, parts])
        if kind == "rules":
            return [ranking, *(f"{rule.name} {rule.digest} {rule.profiles}" for rule in pack.rules(name))]
        return [ranking, *(file.text for file in pack.files)]

    def _summary(self, name: str) -> str:
        """A digest of one summary of every note."""
        if (build := _summaries().get(name)) is None:
            return ""
        return self.remember(name, str, lambda: cache.digest(*(repr(it.derived(build)) for it in self._whole_notes)))

    def _matches(self, task: SpanTask) -> str:
        """A digest of all that a task's rules match in the notes, and of the rank of those that match."""
        ledger = Ledger(self._plain_runtime, task, self.corpora)

        def compute() -> str:
            finder = ledger.runtime.finder(task)
            # Rules may ask whether a span was given, so the notes are read both with their labels and without.
            bare = (Document(it.document.id, it.document.text, it.document.date) for it in ledger.notes)
            spans = [finder.candidates(note) for note in [*ledger.notes, *map(ledger.runtime.note, bare)]]
            used = {span.rule for some in spans for span in some}
            found = (repr([(it.first, it.last, it.reach, it.rule.name, it.captures) for it in some]) for some in spans)
            return cache.digest(*found, *(f"{rule.name} {rule.label}" for rule in finder.rules if rule in used))

        return ledger.remember(f"{task.name} matches", str, compute)


def _summaries() -> dict[str, Callable[[Note], object]]:
    return {build.__name__: build for task in all_tasks() for build in task.summaries}


def _is_own(thing: object) -> bool:
    module = getattr(thing, "__module__", None) or type(thing).__module__
    return module.partition(".")[0] in ("tr_engine", "operator", "functools")


def _has_own_facts(task: BaseTask) -> bool:
    """Whether a task of the package has no fact that was added from outside it."""

    def is_own(fact: Fact) -> bool:
        return is_own(fact.inner) if fact.inner else _is_own(fact.compute)

    return not _is_own(task) or all(map(is_own, task.facts))
