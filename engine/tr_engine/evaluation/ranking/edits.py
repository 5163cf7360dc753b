"""Which notes of a corpus an edit touches: those that hold an edited spelling, or in which an edited rule applies."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from msgspec import Struct, msgpack

from tr_engine.analysis.note import Note
from tr_engine.cascade.corpora import Corpus
from tr_engine.cascade.firing import fire
from tr_engine.cascade.ledger import RULES, WORDS, fingerprints
from tr_engine.cascade.pack import Pack
from tr_engine.cascade.registry import all_tasks
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import BaseTask, Task
from tr_engine.document import Document
from tr_engine.events.drugs import generic_names
from tr_engine.events.synonyms import SYNONYM_LISTS
from tr_engine.language import syntax
from tr_engine.language.batch import Batch, chunks
from tr_engine.language.predicates import means_none, spellings_of
from tr_engine.language.rule import Rule
from tr_engine.language.source import RuleFile
from tr_engine.language.spans import SpanFinder
from tr_engine.language.tokens import unaccented
from tr_engine.runtime import Runtime
from tr_engine.support import cache

_WORD = re.compile(r"[^\W_]+")
_Prints = dict[str, tuple[str, str]]


class _Version(Struct):
    """A pack as it was: each file's name, digest, pack and level, and the standing of its rules."""

    files: list[tuple[str, str, str, int]]
    rules: dict[str, _Prints]


class Edits:
    """The documents that some tasks are measured on, numbered in order, and what edits do to them."""

    def __init__(self, runtime: Runtime, corpora: Sequence[Corpus], task: BaseTask, parsed: bool) -> None:
        self._runtime = runtime
        #: Whether any task that is being ranked needs the parser.
        self._parsed = parsed
        self.documents = [document for corpus in corpora for document in task.documents(corpus)]
        self.ranks = [corpus.ranks for corpus in corpora for _ in task.documents(corpus)]
        self.key = cache.digest(str(len(self.documents)), *(f"{it.ranks} {it.digest}" for it in corpora))
        self._packs: dict[str, Pack | None] = {}
        self._batches: dict[tuple[Task, Note], list[Batch]] = {}

    def version(self, runtime: Runtime) -> str:
        """Keep the runtime's rules, and return the name under which they are kept."""
        pack = runtime.pack
        files = [(it.name, cache.digest(it.text), it.pack, it.level) for it in pack.files]
        data = msgpack.encode(_Version(files, {it: fingerprints(runtime, it) for it in pack.ruleset.kinds}))
        if cache.fetch("pack", name := cache.digest(data)) is None:
            for file, (_, digest, *_) in zip(pack.files, files, strict=True):
                if cache.fetch("rules", digest) is None:
                    cache.store("rules", digest, file.text.encode("utf-8", "surrogatepass"))
            cache.store("pack", name, data)
        return name

    def touched(self, read: str, version: str, runtime: Runtime) -> Collection[int] | None:
        """The documents on which a list, or the rules of a keyword, work otherwise than in a version. None is all."""
        kind, _, name = read.partition(" ")
        stored = cache.fetch("pack", version)
        if kind not in (WORDS, RULES) or stored is None:
            return None
        old = msgpack.decode(stored, type=_Version)
        if version not in self._packs:
            self._packs[version] = _pack_of(old, runtime.pack)
        if (pack := self._packs[version]) is None:
            return None
        if kind == WORDS:
            return self._holding(pack, name)
        was, now = old.rules.get(name, {}), fingerprints(runtime, name)
        edited = sorted(it for it in {*was, *now} if was.get(it) != now.get(it))
        # An entry that is seldom wanted may lag by many edits, and would have each of them tried again at every run.
        key = cache.digest(
            self.key,
            cache.code_digest("**/*.py"),
            runtime.profile,
            repr([(name, it, was.get(it), now.get(it)) for it in edited]),
        )
        if known := cache.fetch("touched", key):
            return msgpack.decode(known, type=list[int])
        task = next(it for it in all_tasks() if it.keyword == name)
        before, after = (
            {rule: prints[rule.name][1] for rule in it.rules(name) if rule.name in edited and rule.name in prints}
            for it, prints in ((pack, was), (runtime.pack, now))
        )
        needs = [self._needs(rule, it) for rules, it in ((before, pack), (after, runtime.pack)) for rule in rules]
        possible = (
            at for at in range(len(self.documents)) if any(all(self._has(at, it) for it in some) for some in needs)
        )
        touched = [at for at in possible if self._differs(at, task, before, after)]
        cache.store("touched", key, msgpack.encode(touched))
        return touched

    def _needs(self, rule: Rule, pack: Pack) -> list[list[list[str]]]:
        """For each test of words that a rule cannot do without, the spellings of which a note must have one."""
        lines = (it.parts if isinstance(it, syntax.AllOf) else [it] for it in rule.block.conditions)
        tests = (it for parts in lines for it in parts if isinstance(it, syntax.Test))
        return [
            self._telling(spellings_of(test, fact, pack.ruleset.find_words))
            for test in tests
            if (fact := rule.kind.facts.find(test.fact)) and fact.kind in ("word", "words")
            if not any(map(means_none, test.operands))
        ]

    def _telling(self, spellings: Iterable[str]) -> list[list[str]]:
        """The words of each spelling that can only come from a note."""
        return [[it for it in _words(spelling) if it not in self._labels] for spelling in spellings]

    def _has(self, at: int, spellings: list[list[str]]) -> bool:
        return any(all(word in self._wordings[at] for word in words) for words in spellings)

    def _holding(self, old: Pack, name: str) -> Collection[int] | None:
        """The documents with every word of a spelling that came, went or moved."""
        was, now = (it.ruleset.find_words(name) for it in (old, self._runtime.pack))
        if was is None or now is None:
            return None
        # A number that moves is a setting, such as the reach of a cue.
        moved = (now.spellings[it] for it, value in was.spellings.items() if now.spellings.get(it, value) != value)
        if any(isinstance(it, int | float) for it in moved):
            return None
        changed = [" ".join(it) for it, _ in was.spellings.items() ^ now.spellings.items()]
        changed += map(str, set(now.values) ^ set(was.values))
        spellings = self._telling(changed)
        return [at for at in range(len(self.documents)) if self._has(at, spellings)]

    @cached_property
    def _labels(self) -> set[str]:
        """Words that may be looked up though no note has them: labels, and the values of maps."""
        pack = self._runtime.pack
        kinds, blocks = pack.ruleset.kinds.values(), pack.ruleset.definitions.values()
        labels = [*(it.label for it in pack.rules()), *(label for kind in kinds for label in kind.labels)]
        labels += (value for kind in kinds for fact in kind.facts if not callable(fact.values) for value in fact.values)
        # The plain names of terms are many, and are looked up only where one of their spellings stands.
        maps = (block for block in blocks if block.name not in SYNONYM_LISTS.values())
        labels += (str(entry.value) for block in maps for entry in block.entries if entry.value is not None)
        return {word for label in labels for word in _words(label)}

    @cached_property
    def _wordings(self) -> list[str]:
        """For each document, its letters run together, with its lemmas and the plain names of its terms."""
        pack = self._runtime.pack
        plain = dict(generic_names()) if self._parsed else {}
        for block in (it for it in pack.ruleset.definitions.values() if it.name in SYNONYM_LISTS.values()):
            plain |= {"".join(_words(spelling)): str(it.value) for it in block.entries for spelling in it.spellings}
        wordings = []
        for notes in self._notes:
            words = _words(notes[0].document.text)
            lemmas = {it for note in notes[2:] or notes[:1] for it in note.parse.lemma} if self._parsed else set()
            runs = {"".join(words[at : at + size]) for size in (1, 2, 3) for at in range(len(words))}
            named = _words(" ".join([*lemmas, *(plain[it] for it in runs & plain.keys())]))
            wordings.append(" ".join(["".join(words), *named]))
        return wordings

    @cached_property
    def _notes(self) -> list[list[Note]]:
        """Each document with its labels and without them, and then the notes of a chart."""
        return [
            self._runtime.corpus_notes([it, Document(it.id, it.text, it.date), *getattr(it, "notes", ())])
            for it in self.documents
        ]

    def _differs(self, at: int, task: BaseTask, before: dict[Rule, str], after: dict[Rule, str]) -> bool:
        labelled, bare, *parts = self._notes[at]
        if isinstance(task, SpanTask):
            is_given = any(fact.name == "given" for rule in (*before, *after) for fact in rule.facts)
            notes = parts or [labelled, bare][: 1 + is_given]
            return any(_matches(before, note) != _matches(after, note) for note in notes)
        # Only a whole run shows what a document without labels would be asked.
        is_labelled = labelled.document.has("times") and labelled.document.has("events")
        if parts or not isinstance(task, Task) or (task.needs_parser and not is_labelled):
            return True
        for note in [labelled] if task.needs_parser else [labelled, bare]:
            if (task, note) not in self._batches:
                self._batches[task, note] = [task.batch(note, it) for it in chunks(task.instances(self._runtime, note))]
            if any(_firings(task, before, it) != _firings(task, after, it) for it in self._batches[task, note]):
                return True
        return False


def _words(text: str) -> list[str]:
    return _WORD.findall(unaccented(text).lower())


def _matches(rules: dict[Rule, str], note: Note) -> set[Any]:
    spans = SpanFinder(list(rules)).candidates(note) if rules else []
    return {(it.rule.name, rules[it.rule], it.first, it.last, it.reach, repr(it.captures)) for it in spans}


def _firings(task: Task, rules: dict[Rule, str], batch: Batch) -> set[Any]:
    return {(rule.name, rules[rule], label, mask) for rule, label, mask in fire(task, rules, batch)}


def _pack_of(version: _Version, current: Pack) -> Pack | None:
    """The pack that a version stands for, if its files are still kept."""
    unchanged, files = {(it.name, cache.digest(it.text), it.pack, it.level): it for it in current.files}, []
    for name, digest, pack, level in version.files:
        if (file := unchanged.get((name, digest, pack, level))) is None:
            if (text := cache.fetch("rules", digest)) is None:
                return None
            file = RuleFile(Path(name), name, text.decode("utf-8", "surrogatepass"), pack=pack, level=level)
        files.append(file)
    return None if (old := Pack(current.folder, current.settings, files)).mistakes else old
