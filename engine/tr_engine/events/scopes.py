"""How far each cue reaches, by the tokens around it and by the parse."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.events import cues
from tr_engine.events.cues import Cue, find_cues
from tr_engine.events.grammar import grammar_roles
from tr_engine.events.reach import limits_of
from tr_engine.events.terms import term_classes, type_of, word_of_token

#: The kind that a denied verb passes to its object or subject, and the kind that it has itself.
ABSENT, DENIED = "absent", "denied"


class Reach(NamedTuple):
    """Tokens, and the kind of thing that is said of them."""

    kind: str
    tokens: Iterable[int]


@dataclass
class _Item:
    """One member of a list: the word that joins it on, and its tokens up to any preposition."""

    link: str
    tokens: list[int] = field(default_factory=list)
    #: A verb follows, so it may be the subject of a new clause.
    has_verb: bool = False
    #: The type of the last event after its preposition.
    beyond: str | None = None


class Scopes:
    """For each token, the kinds of cue that reach it from `before` and from `after`."""

    def __init__(self, note: Note) -> None:
        self.before: dict[int, list[str]] = {}
        self.after: dict[int, list[str]] = {}
        self.cues = find_cues(note)
        self.limits = limits_of(note.pack)
        self._note, self._parse, self._lower = note, note.parse, note.tokens.lower
        self._word_of, self._roles = note.derived(word_of_token), note.derived(grammar_roles)
        self._links, self._affirming = note.pack.words(cues.LINKING), note.pack.words(cues.AFFIRMING)
        #: For each word, the type of the event or term that it lies in.
        self.types = list(map(type_of, note.derived(term_classes)[0]))
        for event in note.document.events:
            for word in self._parse.covering(event.start, event.end) if event.type else ():
                self.types[word] = event.type
        for cue in self.cues.values():
            self._spread(cue)

    def _spread(self, cue: Cue) -> None:
        if kind := cue.values.get(cues.CLAUSE):
            _mark(self.before, range(cue.last, self._stop(cue, kind, "clause")), kind)
        reached: list[int] = []
        if kind := cue.values.get(cues.PHRASE):
            reached = self.phrase(cue.last, self._stop(cue, kind, "phrase"), kind)
            _mark(self.before, reached, kind)
        # "denied pain" looks forwards, and "pain was denied" back.
        if (kind := cue.values.get(cues.SUBJECT)) and not any(map(self.type_at, reached)):
            _mark(self.after, self.subject(cue.first, cue.last - 1), kind)
        if cues.NEGATOR in cue.values:
            self._deny_verb(cue, self._stop(cue, DENIED, "phrase"))

    def _stop(self, cue: Cue, kind: str, sort: str) -> int:
        """Where a cue's reach ends at the latest: at its limit, its sentence's end, or a terminator that names it."""
        note, found, names = self._note, self.cues, {"all", kind, cue.name}
        stop = min(note.sentences[note.sentence_of[cue.first]][1], cue.last + self.limits.tokens(cue.name, kind, sort))
        return next((at for at in range(cue.last, stop) if at in found and not names.isdisjoint(found[at].ends)), stop)

    def phrase(self, first: int, stop: int, kind: str) -> list[int]:
        """The tokens of the list that begins at `first`. After a comma or "and", only an item like the first counts."""
        items = self._items(first + (first < stop and self._lower[first] in ':-"'), stop, kind)
        closed = max((place for place, item in enumerate(items) if item.link == "closing"), default=0)
        reached: list[int] = []
        opening = beyond = None
        mixes = kind in self._note.pack.words(cues.MIXING)
        for place, item in enumerate(items):
            own = next(filter(None, map(self.type_at, reversed(item.tokens))), None)
            # In "no fracture on CT or MRI" the list is the preposition's.
            if own and beyond and own != opening and beyond != opening:
                continue
            beyond = item.beyond
            if place > closed and item.tokens:
                unlike = own and opening and own != opening and (not mixes or "PROBLEM" in (own, opening))
                finished = reached and self._lower[reached[-1]] in self._note.pack.words(cues.LAST_ITEM)
                is_long = own is not None and place >= self.limits.tokens("short list")
                if (
                    unlike
                    or finished
                    or item.has_verb
                    or self._affirms(item, mixes)
                    or (not is_long and self._describes(item))
                ):
                    break
            opening = opening or own
            reached += item.tokens
        return reached

    def whole_list(self, first: int, stop: int) -> list[int]:
        """The tokens of every item of the list that begins at `first`, up to one that is the subject of a verb."""
        items = self._items(first, min(stop, first + self.limits.tokens("phrase")), "", past_cues=True)
        own_clause = len(items) > 1 and items[-1].has_verb and items[-1].link != "closing"
        return [at for item in items[: len(items) - own_clause] for at in item.tokens]

    def _items(self, at: int, stop: int, kind: str, past_cues: bool = False) -> list[_Item]:
        items, paused, first = [_Item("")], False, at
        while at < stop and not self.ends(at, "all", "phrase", kind):
            cue, tag, item = self.cues.get(at), self.tag(at), items[-1]
            if cue and cues.CARRIER in cue.values:
                item.tokens += () if paused else range(at, cue.last)
                at = cue.last
                continue
            if (
                cue
                and not past_cues
                and len(items) > 1
                and cue.values.keys() & {cues.PHRASE, cues.NEGATOR, cues.SUBJECT}
            ):
                item.has_verb = bool(item.tokens) and not paused
                break
            if link := self._links.get(self._lower[at]):
                items.append(_Item(str(link)))
                paused = False
            elif tag in self.limits.new_clause or (at > first and self.is_verb(at)):
                # In "no fever, chills and sweats were seen" the verb is the whole list's.
                shared = len(items) > 2 and self._roles[self._word_of[at]] == "copula" and self._is_before_verbs(first)
                item.has_verb = not shared
                break
            elif tag in self.limits.pausing and self.type_at(at) is None:
                paused = True
            elif not paused:
                item.tokens.append(at)
            else:
                item.beyond = self.type_at(at) or item.beyond
            at += 1
        return items

    def _is_before_verbs(self, first: int) -> bool:
        start = max(self._note.sentences[self._note.sentence_of[first]][0], first - self.limits.tokens("phrase"))
        return not any(map(self.is_verb, range(start, first)))

    def _affirms(self, item: _Item, is_step: bool) -> bool:
        """Whether an item says something of its own: "mild edema", "potassium 4.1". A step may have an article."""
        tokens = item.tokens[is_step and self.tag(item.tokens[0]) == "DT" :]
        # The article of "blood in the stools" is part of its name.
        own = (at for at in tokens if self.tag(at) != "DT" or at == tokens[0] or not self.type_at(at))
        return any(self._lower[at] in self._affirming or self._is_number(at) for at in own)

    def _describes(self, item: _Item) -> bool:
        """Whether it may do so: "chronic pain", "tolerating diet"."""
        opener = item.tokens[0]
        acts = self.tag(opener) in ("VBG", "VBN") and self.type_at(opener) in (None, "OCCURRENCE", "EVIDENTIAL")
        return acts or any(self._lower[at] in self._note.pack.words(cues.DESCRIBING) for at in item.tokens)

    def _deny_verb(self, cue: Cue, stop: int) -> None:
        parse, pack, at, near = self._parse, self._note.pack, cue.last, self.limits.tokens("joined verb")
        while at + 1 < stop and self._is_auxiliary(at):
            at += 1
        if at >= stop:
            return
        word = self._word_of[at]
        _mark(self.before, [at], DENIED)
        for conjunct in parse.children[word]:
            if parse.dep[conjunct] == "conj" and parse.tag[conjunct] == parse.tag[word] and 0 < conjunct - word <= near:
                _mark(self.before, self._tokens(conjunct, conjunct), DENIED)
        passing = self._passing(at, stop)
        # "was not found" denies its subject, and "was not found to have" its object.
        is_longer = passing > at + 1
        denies_subject = self._lower[at] in pack.words(cues.DENIED_SUBJECT) and not (
            is_longer or self._has_object(word)
        )
        subject = list(self.subject(cue.first, at)) if denies_subject else []
        # In "he was not given heparin" the subject is no event.
        if denies_subject and (any(map(self.type_at, subject)) or not passing):
            _mark(self.after, subject, ABSENT)
        elif passing:
            _mark(self.before, self.phrase(passing, stop, ABSENT), ABSENT)
        elif parse.pos[word] != "VERB" and self.tag(at) not in ("IN", "TO"):
            items = self._items(at, stop, ABSENT)
            # "not febrile or hypotensive", but "not distended, tender on the right".
            closed = any(item.link == "closing" for item in items) or self.tag(at) == "DT"
            _mark(self.before, self.phrase(at, stop, ABSENT) if closed else items[0].tokens, ABSENT)

    def _passing(self, verb: int, stop: int) -> int:
        """The end of the longest wording in `DeniesObject` that this verb or its lemma begins, or else 0."""
        listed, rest = self._note.pack.words(cues.DENIED_OBJECT), self._lower[verb + 1 : stop]
        word = self._word_of[verb]
        forms = (self._lower[verb], *([self._parse.lemma[word]] if self._parse.tag[word] in ("VBG", "VBZ") else []))
        return max((verb + end for it in forms for end, _ in listed.matches([it, *rest], 0, stop - verb)), default=0)

    def subject(self, first: int, predicate: int) -> Iterator[int]:
        """The tokens of a predicate's subject, without what prepositions add to it."""
        parse, word, near = self._parse, self._word_of[predicate], self.limits.tokens("joined verb")
        while word >= 0 and parse.dep[word] in ("aux", "aux:pass", "cop", "compound:prt", "advmod", "xcomp"):
            word = parse.head[word]
        subject = parse.child(word, "nsubj", "nsubj:pass")
        if subject is None and parse.dep[word] == "conj" and self._word_of[first] - parse.head[word] <= near:
            subject = parse.child(parse.head[word], "nsubj:pass")
        waiting = (
            [subject]
            if subject is not None and 0 < self._word_of[first] - subject < self.limits.tokens("subject")
            else []
        )
        for head in waiting:
            tokens = self._tokens(max(parse.extent[head][0], head - self.limits.tokens("modifiers")), head)
            yield from tokens
            following = (self.cues.get(tokens[-1] + step) for step in range(3))
            carries = any(cue and cues.CARRIER in cue.values for cue in following)
            deps = ("conj", "appos", "nmod") if carries else ("conj", "appos")
            waiting += [it for it in parse.children[head] if parse.dep[it] in deps and it < self._word_of[first]]
        yield from self.just_before(first)

    def just_before(self, at: int) -> range:
        """The phrase that ends at a cue or its auxiliaries, unless a preposition governs it."""
        start = max(self._note.sentences[self._note.sentence_of[at]][0], at - self.limits.tokens("terse subject"))
        while at > start and (self._is_auxiliary(at - 1) or self._lower[at - 1] in ":-"):
            at -= 1
        last = at
        while at > start and (self.type_at(at - 1) or self.tag(at - 1)[:2] in ("NN", "JJ", "DT")):
            at -= 1
        return range(0) if at > start and self.tag(at - 1) in ("IN", "TO") else range(at, last)

    def has_clause_cue(self, at: int) -> bool:
        """Whether a `ClauseCue` begins at this token."""
        return at in self.cues and cues.CLAUSE in self.cues[at].values

    def ends(self, at: int, *kinds: str) -> bool:
        """Whether a `ScopeEnd` of one of these kinds begins at this token."""
        return at in self.cues and not self.cues[at].ends.isdisjoint(kinds)

    def is_verb(self, at: int) -> bool:
        """Whether the token is a finite verb."""
        # The parser takes the "rubs" of "no murmurs, rubs or gallops" for a verb.
        return self.tag(at) in self.limits.finite and self.type_at(at) not in ("PROBLEM", "TEST", "TREATMENT")

    def _is_auxiliary(self, at: int) -> bool:
        word = self._word_of[at]
        parse = self._parse
        return parse.pos[word] == "ADV" or self._roles[word] == "copula" or parse.dep[word] in ("aux", "aux:pass")

    def _has_object(self, word: int) -> bool:
        return self._parse.child(word, "obj") is not None and self._parse.child(word, "aux:pass") is None

    def _is_number(self, at: int) -> bool:
        return self._lower[at][0].isdigit() and bool(self._note.tokens.gaps[at])

    def _tokens(self, first_word: int, last_word: int) -> range:
        return range(*self._note.tokens.covering(self._parse.start[first_word], self._parse.end[last_word]))

    def tag(self, at: int) -> str:
        """The Penn tag of a token's word."""
        return self._parse.tag[self._word_of[at]]

    def type_at(self, at: int) -> str | None:
        """The type of the event or term that a token lies in."""
        return self.types[self._word_of[at]]


def _mark(kinds: dict[int, list[str]], tokens: Iterable[int], kind: str) -> None:
    for token in tokens:
        kinds.setdefault(token, []).append(kind)
