"""The cache behind `rank`: results on disk, each with the word lists and rules that it depends on.

The work is done on a pack that notes each word list and each kind of rule that is read. An edit to anything else leaves
an entry in use. An edit to something that it read renews it, either whole or for the notes that the edit touches.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

import msgspec
from msgspec import Raw, Struct, msgpack

from tr_engine.analysis.parsers import parser_version
from tr_engine.cascade.pack import Pack
from tr_engine.cascade.registry import all_tasks
from tr_engine.cascade.standings import OPTIONAL_LAYERS
from tr_engine.cascade.task import BaseTask
from tr_engine.document import Document
from tr_engine.language.facts import Fact
from tr_engine.language.rule import Rule
from tr_engine.language.words import WordList
from tr_engine.runtime import Runtime
from tr_engine.support import cache

T = TypeVar("T")
Item = TypeVar("Item")

#: What can be read of a pack: `words NAME`, `rules KEYWORD`, or all of it.
WORDS, RULES, EVERYTHING = "words", "rules", "everything"

_CODE = ("**/*.py", "../tr_learners/*.py", "../../learners/tr_learners/*.py")
#: An edit that is undone, or an old pack beside a new one, finds its results still there.
_VERSIONS_KEPT = 3
_SPARE_ITEMS = 1000


class Corpora(Protocol):
    """Notes that can tell which of them an edit touches."""

    @property
    def key(self) -> str:
        """What tells these notes from any others."""

    def version(self, runtime: Runtime) -> str:
        """A name under which the runtime's rules can be found again."""

    def touched(self, read: str, version: str, runtime: Runtime) -> Collection[int] | None:
        """The notes on which something that was read works otherwise than in that version. None is all."""


class _Entry(Struct, array_like=True):
    #: The digest of each thing that was read, by its name.
    reads: dict[str, str]
    version: str
    value: Raw


class Recalled(NamedTuple):
    """A stored value, and the numbers of the notes for which it is out of date."""

    value: Any
    touched: set[int]


class _WatchedPack(Pack):
    """A pack that notes what is read of it."""

    def __init__(self, pack: Pack, reads: set[str]) -> None:
        self._pack = pack
        self._reads = reads
        self.folder, self.settings, self.gate = pack.folder, pack.settings, pack.gate

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._pack, name)
        self._reads.add(EVERYTHING)
        return found

    def words(self, name: str) -> WordList:
        self._reads.add(f"{WORDS} {name.partition('.')[0]}")
        return self._pack.words(name)

    def rules(self, keyword: str | None = None, profile: str | None = None) -> list[Rule]:
        rules, definitions = self._pack.rules(keyword, profile), self._pack.ruleset.definitions
        if (read := f"{RULES} {keyword}" if keyword else EVERYTHING) not in self._reads:
            lists = {name for rule in rules for name in rule.uses if definitions[name].keyword == WORDS}
            self._reads.update([read, *(f"{WORDS} {name}" for name in lists)])
        return rules


class Ledger:
    """Remembers what is worked out for a task from `runtime`. Use no other runtime for that work."""

    def __init__(self, runtime: Runtime, task: BaseTask, corpora: Corpora | None = None) -> None:
        self._plain, self._corpora = runtime.with_pack(runtime.pack), corpora
        self._reads: set[str] = set()
        self._digests: dict[str, str] = {}
        self._touched: dict[tuple[str, str], Collection[int] | None] = {}
        self.runtime = runtime.with_pack(_WatchedPack(runtime.pack, self._reads))
        # Nothing tells when code from outside the package changes.
        self._keeps = _is_own(task) and all(map(_has_own_facts, all_tasks()))

    def recall(self, name: str, kind: Any) -> Recalled | None:
        """The value that was stored under a name, which has the type `kind`, unless all of it is out of date."""
        entries = self._entries(name)
        entry = next((it for it in entries if not self._changed(it)), entries[0] if entries else None)
        if entry is None or (touched := self._touched_since(entry)) is None:
            return None
        try:
            value = msgpack.decode(entry.value, type=kind)
        except msgspec.DecodeError:
            return None
        self._reads.update(entry.reads)  # what is made from the value depends on these too
        return Recalled(value, touched)

    def remember_each(self, name: str, kind: Any, items: Mapping[str, Item], compute: Callable[[Item], T]) -> list[T]:
        """What `compute` gives for items under keys that change when they do. Only the new ones are computed."""
        recalled = self.recall(name, dict[str, kind]) if items else None
        known: dict[str, T] = recalled.value if recalled and not recalled.touched else {}
        current = {key: known[key] if key in known else compute(item) for key, item in items.items()}
        if not current.keys() <= known.keys():
            self.store(name, with_spares(current, known))
        return list(current.values())

    def store(self, name: str, value: object) -> None:
        """Keep a value for `recall`. One that is no plain data is simply worked out again next time."""
        if self._keeps:
            with suppress(TypeError, OverflowError, UnicodeEncodeError):
                reads = {read: self._digest(read) for read in self._reads}
                entries = [_Entry(reads, self._version, Raw(msgpack.encode(value)))]
                entries += filter(self._changed, self._entries(name))
                cache.store("results", self._key(name), msgpack.encode(entries[:_VERSIONS_KEPT]))

    def _entries(self, name: str) -> list[_Entry]:
        stored = cache.fetch("results", self._key(name)) if self._keeps else None
        try:
            return msgpack.decode(stored or b"", type=list[_Entry])
        except (msgspec.DecodeError, UnicodeDecodeError):
            return []

    def _key(self, name: str) -> str:
        return cache.digest(name, self._setting, self._corpora.key if self._corpora else "")

    def _changed(self, entry: _Entry) -> list[str]:
        return [read for read, digest in entry.reads.items() if self._digest(read) != digest]

    def _touched_since(self, entry: _Entry) -> set[int] | None:
        touched: set[int] = set()
        for read in self._changed(entry):
            if (key := (read, entry.version)) not in self._touched:
                self._touched[key] = self._corpora.touched(read, entry.version, self._plain) if self._corpora else None
            if (more := self._touched[key]) is None:
                return None
            touched.update(more)
        return touched

    @cached_property
    def _version(self) -> str:
        return self._corpora.version(self._plain) if self._corpora else ""

    @cached_property
    def _setting(self) -> str:
        """A digest of all that goes into a result, but for the rules."""
        runtime, model = self._plain, self._plain.model
        probe = runtime.note(Document("", ""))
        fitted = ((name, part) for name, part in sorted(model.parts.items()) if part.labels or part.extra)
        return cache.digest(
            cache.code_digest(*_CODE),
            parser_version(runtime.parser) if runtime.parser else "",
            repr([runtime.options, *(layer for layer in sorted(OPTIONAL_LAYERS) if probe.has_layer(layer))]),
            repr(msgspec.structs.replace(runtime.pack.settings, gate=None, corpus=[])),
            *(f"{name} {model.checksum(name)} {it.labels} {it.design} {it.extra}" for name, it in fitted),
        )

    def _digest(self, read: str) -> str:
        if read not in self._digests:
            self._digests[read] = cache.digest(*self._content(*read.partition(" ")[::2]))
        return self._digests[read]

    def _content(self, kind: str, name: str) -> Iterable[str]:
        pack = self._plain.pack
        if kind == WORDS:
            return [block.digest] if (block := pack.ruleset.definitions.get(name)) else []
        if kind == RULES:
            return map(repr, sorted(fingerprints(self._plain, name).items()))
        return [*(file.text for file in pack.files), *(self._digest(f"{RULES} {it}") for it in pack.ruleset.kinds)]


def fingerprints(runtime: Runtime, keyword: str) -> dict[str, tuple[str, str]]:
    """For each rule in use, a hash of its lines and phrases, and its header and standing. Lists do not count."""
    definitions, found = runtime.pack.ruleset.definitions, dict[str, tuple[str, str]]()
    for task in (it for it in all_tasks() if it.keyword == keyword):
        for rule, tally, status, _ in runtime.standings(task):
            phrases = (definitions[it].digest for it in sorted(rule.uses) if definitions[it].keyword != WORDS)
            standing = repr(
                (rule.label, rule.overrides, rule.always, rule.file.level, tally, rule.kind.spans or status)
            )
            found[rule.name] = cache.digest(rule.block.digest, *phrases), standing + found.get(rule.name, ("", ""))[1]
    return found


def with_spares(current: Mapping[str, T], known: Mapping[str, T]) -> dict[str, T]:
    """Items to store: those in use, and some that an undone edit would want again."""
    spare = [key for key in known if key not in current][:_SPARE_ITEMS]
    return {**current, **{key: known[key] for key in spare}}


def _is_own(thing: object) -> bool:
    module = getattr(thing, "__module__", None) or type(thing).__module__
    return module.partition(".")[0] in ("tr_engine", "operator", "functools")


def _has_own_facts(task: BaseTask) -> bool:
    """Whether a task of the package has no fact that was added from outside it."""

    def is_own(fact: Fact) -> bool:
        return is_own(fact.inner) if fact.inner else _is_own(fact.compute)

    return not _is_own(task) or all(map(is_own, task.facts))
