"""What the words above an event in the parse say of it: "not" and "think" in "I do not think that he has gout"."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.cascade.pack import Pack
from tr_engine.events import cues, enumerations, orders, predicates
from tr_engine.events.grammar import GRAMMAR, grammar_roles
from tr_engine.events.scopes import ABSENT, DENIED, Scopes
from tr_engine.events.terms import token_of_word
from tr_engine.language.words import Value, engine_words

GOVERNOR = engine_words("Governor", "Words under what they say of their complement. Those under `passes` say nothing.")
MARKER = engine_words("GoverningMarker", "Prepositions and subordinators, under what they say of their phrase.")
NEGATIVE = engine_words("NegativeWord", "Words that deny the word on which they depend.")
LISTS = (GOVERNOR, MARKER, NEGATIVE, *predicates.LISTS, *enumerations.LISTS, *orders.LISTS)

#: The kinds that come from grammar, and not from a list.
MODAL, INFINITIVE = "modal", "infinitive"
_PASSES, _ENTAILS, _PRESUPPOSES, _COMPLEMENT = "passes", "entails", "presupposes", "complement"
_SILENT = (None, _PASSES, _ENTAILS, _PRESUPPOSES)
# Denied, these cancel out: "did not refuse".
_UNDOING = ("rejected", "averted")

_SUBJECTS = ("nsubj", "nsubj:pass")
_NO_OBJECT = ("PUNCT", "CCONJ", "ADV")
_OBJECT_OPENERS = ("DT", "NN", "NNS", "NNP", "JJ")
_CLAUSES = ("xcomp", "ccomp", "acl", "acl:relcl", "advcl", "csubj")
_IDIOM = 6


@lru_cache(maxsize=4)
def _speaking(pack: Pack) -> dict[str, set[str]]:
    """For the first token of each governor that says something of its own, the second tokens. "" stands for none."""
    seconds: dict[str, set[str]] = {}
    for words, kind in pack.words(GOVERNOR).spellings.items():
        if kind not in _SILENT:
            seconds.setdefault(words[0], set()).add(words[1] if len(words) > 1 else "")
    return seconds


class Governors:
    """Climbs from a word for as long as each head merely passes on what is said of it."""

    def __init__(self, note: Note) -> None:
        self._parse = note.parse
        self._governors, self._markers, self._negatives = map(note.pack.words, (GOVERNOR, MARKER, NEGATIVE))
        self._note, self._scopes = note, note.derived(Scopes)
        self._steps, self._words = map(self._scopes.limits.tokens, ("governor steps", "governor"))
        self._grammar, self._roles = note.pack.words(GRAMMAR), note.derived(grammar_roles)
        false = (cue for cue in self._scopes.cues.values() if cues.FALSE in cue.values)
        spans = ((note.tokens.starts[cue.first], note.tokens.starts[cue.last - 1] + 1) for cue in false)
        #: The words of "no doubt" and "not only", which say nothing.
        self._mute = {word for span in spans for word in self._parse.covering(*span)}
        self._beside: dict[int, set[str]] = {}
        speaking, lower = _speaking(note.pack), self._parse.lower
        for word, lemma in enumerate(self._parse.lemma):
            if lemma in speaking or lower[word] in speaking:
                wanted = ("", *lower[word + 1 : word + 2])
                if any(not speaking[it].isdisjoint(wanted) for it in (lemma, lower[word]) if it in speaking):
                    self._reach_beside(word)
        for read in (predicates.predicated, enumerations.enumerated, orders.ordered):
            for kind, tokens in read(note):
                self._mark(tokens, kind)

    def kinds(self, word: int) -> set[str]:
        """All that is said of a word on the way up, or by a governor beside it."""
        return {*self._climb(word), *self._beside.get(self._token(word), ())}

    def _reach_beside(self, word: int) -> None:
        """Terse notes defeat the parser, so a governor also reaches the list after it, or its subject before it."""
        parse, scopes, first = self._parse, self._scopes, self._token(word)
        stop = self._note.sentences[parse.sentence[word]][1]
        following = word + 1 if first + 1 < stop and word + 1 < len(parse) else word
        marker = parse.lower[following]
        last, idiom = self._idiom(word, first, stop)
        own = idiom or self._listed(word, marker)
        kind = own or self._listed(word)
        if kind is None or kind in _SILENT or (kind in _UNDOING and self._is_denied(word)):
            return
        if own or self._opens_complement(marker, parse.pos[word] == "NOUN"):
            self._mark(scopes.phrase(last if idiom else self._token(following) + 1, stop, kind), kind)
        elif parse.tag[word] in ("VBN", "VBD", "JJ") and (following == word or parse.pos[following] in _NO_OBJECT):
            opening = word - (word > 0 and self._roles[word - 1] == "judging")
            self._mark(scopes.just_before(self._token(opening)), kind)
        elif parse.is_predicate(word) and parse.tag[word] != "VBN" and parse.tag[following] in _OBJECT_OPENERS:
            self._mark(scopes.phrase(first + 1, stop, kind), kind)

    def _idiom(self, word: int, first: int, stop: int) -> tuple[int, str | None]:
        """The end and kind of the longest entry of several words that begins with any form of this one."""
        rest = self._note.tokens.lower[first + 1 : min(stop, first + _IDIOM)]
        forms = () if word in self._mute else (self._parse.lower[word], self._parse.lemma[word])
        found = [it for form in forms for it in self._governors.matches([form, *rest], 0, len(rest) + 1) if it[0] > 1]
        size, kind = max(found, key=lambda it: it[0], default=(0, None))
        return first + size, None if kind is None else str(kind)

    def _mark(self, tokens: Iterable[int], kind: str) -> None:
        for token in tokens:
            self._beside.setdefault(token, set()).add(kind)

    def _token(self, word: int) -> int:
        return token_of_word(self._note, word)

    def _climb(self, word: int) -> Iterator[str]:
        parse = self._parse
        if parse.is_predicate(word):
            yield from self._operators(word)
        for _ in range(self._steps):
            word = self._first_of_list(word)
            head, dep, marker = parse.head[word], parse.dep[word], parse.marker(word)
            said = self._markers.get(marker) if marker else None
            if said and said != _COMPLEMENT and (said != ABSENT or parse.is_predicate(word)):
                yield str(said)
                return
            if kind := self._equated(word):
                yield kind
                return
            if head == ROOT or abs(head - word) > self._words:
                return
            if dep in _SUBJECTS:
                if (predicate := self._predicate_of(word)) is None:
                    return
                head = predicate
            kind = self._kind(head, word, marker)
            if self._role(marker) == "infinitive" and dep in _CLAUSES and parse.tag[word] == "VB":
                yield from self._infinitive(head, word, kind)
            if dep == "csubj" and parse.tag[word] == "VBG" and MODAL in self._operators(head):
                yield MODAL
            if kind is None and dep == "obj":
                yield from self._over_unlisted(head)
            if kind in (None, _PRESUPPOSES):
                return
            if kind and kind not in _SILENT:
                if kind not in _UNDOING or not self._is_denied(head):
                    yield kind
                return
            # How far "no evidence of" reaches along a list is better told by its tokens.
            if parse.is_predicate(head) or dep in _CLAUSES:
                yield from self._operators(head)
            word = head

    def _over_unlisted(self, verb: int) -> Iterator[str]:
        """Whether a verb that no list knows is denied. Rules judge by its object whether that is denied with it."""
        parse = self._parse
        is_complement = parse.dep[verb] == "xcomp" and self._listed(parse.head[verb]) == _PASSES
        if self._is_denied(verb) or (is_complement and self._is_denied(parse.head[verb])):
            yield DENIED

    def _equated(self, word: int) -> str | None:
        """What the subject says of the noun after "be": "the hazards are bleeding and infection"."""
        parse = self._parse
        subject = parse.child(word, "nsubj")
        if subject is None or parse.child(word, "cop") is None or parse.child(word, "case") is not None:
            return None
        kind = self._listed(subject) if parse.child(subject, "nmod:poss") is None else None
        return None if kind in _SILENT else kind

    def _first_of_list(self, word: int) -> int:
        """The first of the items that share a head. A verb, or an item with its own preposition, shares none."""
        parse = self._parse
        while parse.dep[word] == "conj" and word - (head := parse.head[word]) < self._words:
            if parse.is_predicate(word) or parse.pos[head] == "VERB" or parse.child(word, "case") is not None:
                break
            if "contrast" in self._roles[head:word]:
                break
            word = head
        return word

    def _predicate_of(self, subject: int) -> int | None:
        """What is said of a subject: "risky" in "surgery was felt to be risky". None if the subject acts."""
        parse = self._parse
        word = parse.head[subject]
        while (inner := parse.child(word, "xcomp")) is not None:
            if self._listed(word) != _PASSES and self._roles[word] != "judging":
                break
            word = inner
        if parse.child(word, "obj", "ccomp", "xcomp") is not None:
            return None
        undergoes = parse.tag[word] in ("VBN", "VBD") or parse.pos[word] != "VERB"
        return word if undergoes else None

    def _kind(self, head: int, word: int, marker: str | None) -> str | None:
        """What a head says of this dependent. None if it is no complement of it, or the head is not listed."""
        parse, dep = self._parse, self._parse.dep[word]
        if dep in _SUBJECTS:
            kind = self._listed(head)
            return None if kind == "feared" and parse.pos[head] != "VERB" else kind
        if marker and (kind := self._listed(head, marker)):
            return kind
        role = self._role(marker)
        if dep in _CLAUSES:
            is_complement = role in ("infinitive", "part", "topic", "statement") or dep in ("xcomp", "ccomp")
            return self._listed(head) if is_complement and (dep, role) != ("advcl", "statement") else None
        if dep == "compound":
            return kind if (kind := self._listed(head)) == "feared" else None
        if dep == "obj" or self._opens_complement(marker, parse.pos[head] in ("NOUN", "PROPN")):
            return self._listed(head)
        if role == "purpose" and (noun := parse.child(head, "obj", *_SUBJECTS)) is not None:
            # "A referral was made for surgery" is a referral for surgery.
            return "wanted" if self._listed(noun) == "wanted" and parse.pos[noun] != "VERB" else None
        return None

    def _role(self, marker: str | None) -> Value | None:
        return self._grammar.get(marker or "")

    def _opens_complement(self, marker: str | None, after_noun: bool) -> bool:
        return self._markers.get(marker or "") == _COMPLEMENT or (after_noun and self._role(marker) == "purpose")

    def _listed(self, word: int, marker: str | None = None) -> str | None:
        parse = self._parse
        is_excessive = parse.pos[word] == "ADJ" and self._roles[word - 1 : word] == ["excess"]
        if is_excessive and self._role(marker) in ("purpose", "infinitive"):
            return "rejected"
        particle = parse.child(word, "compound:prt")
        rest = "".join(f" {part}" for part in (particle and parse.lower[particle], marker) if part)
        names = [parse.lower[word], parse.lemma[word]]
        if word and parse.dep[word - 1] == "compound":
            names.insert(0, f"{parse.lower[word - 1]} {parse.lemma[word]}")
        kind = next(filter(None, (self._governors.get(name + rest) for name in names)), None)
        return str(kind) if kind and word not in self._mute else None

    def _infinitive(self, head: int, word: int, kind: str | None) -> Iterator[str]:
        """An infinitive claims nothing, unless its head entails it or tells what was done to that end."""
        parse = self._parse
        is_argument = parse.dep[head] in ("obj", *_SUBJECTS)
        if self._is_denied(head) or (is_argument and self._is_denied(parse.head[head])):
            if kind not in _UNDOING and (parse.dep[word] != "advcl" or parse.pos[head] != "VERB"):
                yield ABSENT
        elif kind not in (_ENTAILS, _PRESUPPOSES):
            form = parse.verb_form(head)
            if form.tense not in ("past", "participle") and "perfect" not in form.aspect:
                yield INFINITIVE

    def _operators(self, word: int) -> Iterator[str]:
        parse = self._parse
        # In "did not cough or have a fever" the second verb shares the auxiliaries of the first.
        is_bare = parse.tag[word] == "VB" and parse.child(word, *_SUBJECTS, "aux") is None
        link = self._note.pack.words(cues.LINKING).get(parse.lower[word - 1])
        if is_bare and parse.dep[word] == "conj" and link == "closing":
            word = parse.head[word]
        if self._is_denied(word):
            yield ABSENT
        if any(parse.tag[child] == "MD" and child not in self._mute for child in parse.children[word]):
            yield MODAL

    def _is_denied(self, word: int) -> bool:
        """Whether a negative word depends on it, is its subject, or opens its clause ("at no time did")."""
        parse = self._parse
        for child in parse.children[word]:
            if parse.lower[child] in self._negatives and parse.dep[child] in ("advmod", "det", *_SUBJECTS):
                return child not in self._mute
            fronted = parse.dep[child] == "obl" and parse.dep[child + 1 : child + 2] in (["aux"], ["cop"])
            if fronted and parse.lower[child - 1] in self._negatives:
                return True
        return parse.lower[word] in self._negatives
