"""Predicate-argument structure with PropBank's labels, from rules over the dependency parse."""

from collections.abc import Iterator
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.analysis.supplied import SuppliedRole, supplied
from tr_engine.analysis.universal import TEMPORAL_NOUN
from tr_engine.language.words import engine_words

FRAME = engine_words("Frame", "Verbs and nouns, by the frame that gives their arguments' roles.")
FRAME_ROLE = engine_words("FrameRole", "A frame and a preposition, subject or object, under the role that it marks.")
MODIFIER_ROLE = engine_words("ModifierRole", "Prepositions, subordinators and adverbs, by their role in any frame.")
CATENATIVE = engine_words("Catenative", "Verbs that take an infinitive as an argument. After others it is a purpose.")
TIME_PREPOSITION = engine_words("TimePreposition", "Prepositions that mark AM-TMP when a date or a length follows.")

#: The labels that the rules give.
ROLES = ("A0", "A1", "A2", "A3", "A4", "AM-TMP", "AM-CAU", "AM-DIR", "AM-MNR", "AM-LOC", "AM-PRP")

_SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "csubj:pass")
_OBLIQUES = ("obl", "nmod", "advcl", "acl")


class Argument(NamedTuple):
    """Words `first` up to `last`, headed by `head`."""

    role: str
    head: int
    first: int
    last: int


class Roles:
    """The arguments of a note's verbs and nouns, found for each when first asked for. Words are those of the parse."""

    def __init__(self, note: Note) -> None:
        self.parse = note.parse
        self._frames, self._frame_roles = note.pack.words(FRAME), note.pack.words(FRAME_ROLE)
        self._modifiers, self._time_nouns = note.pack.words(MODIFIER_ROLE), note.pack.words(TEMPORAL_NOUN)
        self._time_prepositions = note.pack.words(TIME_PREPOSITION)
        self._catenatives = note.pack.words(CATENATIVE)
        self._arguments: dict[int, list[Argument]] = {}
        given = supplied(note.document, "roles", SuppliedRole)
        self._is_supplied = given is not None
        for entry in given or ():
            predicate, head = self.parse.head_of(*entry.predicate), self.parse.head_of(*entry.argument)
            if predicate is not None and head is not None:
                words = self.parse.covering(*entry.argument)
                self._arguments.setdefault(predicate, []).append(Argument(entry.role, head, words.start, words.stop))

    def arguments(self, predicate: int) -> list[Argument]:
        """The word's arguments and modifiers; none if it is no predicate."""
        if predicate not in self._arguments:
            found = () if self._is_supplied else self._find(predicate)
            self._arguments[predicate] = [self._argument(predicate, role, head) for role, head in found if role]
        return self._arguments[predicate]

    def role(self, predicate: int, word: int) -> str | None:
        """The role of the smallest argument of `predicate` that holds `word`, as its head, a conjunct or any part."""
        holding = [each for each in self.arguments(predicate) if each.first <= word < each.last and word != predicate]
        return min(holding, key=lambda each: each.last - each.first).role if holding else None

    def _argument(self, predicate: int, role: str, head: int) -> Argument:
        first, last = self.parse.extent[head]
        if first <= predicate < last:
            # The noun that a relative clause or a participle describes, without that clause.
            inner_first, inner_last = self.parse.extent[predicate]
            first, last = (first, inner_first) if head < predicate else (inner_last, head + 1)
        return Argument(role, head, min(first, head), max(last, head + 1))

    def _in_frame(self, predicate: int, slot: str | None) -> str | None:
        frame = self._frames.get(self.parse.lemma[predicate])
        role = self._frame_roles.get(f"{frame} {slot}") if frame and slot else None
        return str(role) if role else None

    def _find(self, predicate: int) -> Iterator[tuple[str | None, int]]:
        parse = self.parse
        if parse.pos[predicate] in ("VERB", "AUX") or parse.is_predicate(predicate):
            if (subject := self._subject(predicate)) is not None:
                yield self._subject_role(predicate), subject
        elif parse.pos[predicate] not in ("NOUN", "PROPN", "ADJ"):
            return
        for child in parse.children[predicate]:
            role = self._role_of(predicate, child)
            yield role, child
            if role and role != "AM-TMP" and not parse.is_predicate(child):
                yield from (("AM-TMP", time) for time in self._stray_times(child))
        if parse.dep[predicate] == "conj" and parse.child(predicate, *_SUBJECTS) is None:
            # "On Monday she fell and was admitted": what opens the clause holds for each of its verbs.
            first = parse.head[predicate]
            for child in parse.children[first]:
                if child < first and parse.is_predicate(first) and self._role_of(first, child) == "AM-TMP":
                    yield "AM-TMP", child

    def _subject(self, verb: int) -> int | None:
        """The subject, whether it is the verb's own, shared with another verb, or the noun that the verb describes."""
        parse = self.parse
        while verb != ROOT:
            dep, head, own = parse.dep[verb], parse.head[verb], parse.child(verb, *_SUBJECTS)
            if own is not None:
                return head if dep == "acl:relcl" and self._is_relative(own) else own
            if dep in ("acl", "acl:relcl", "amod"):
                return head
            if dep not in ("conj", "xcomp", "advcl"):
                return None
            if dep == "xcomp" and (controller := parse.child(head, "obj")) is not None:
                return controller
            verb = head
        return None

    def _is_relative(self, word: int) -> bool:
        return self.parse.tag[word] in ("WDT", "WP") or self.parse.lower[word] == "that"

    def _subject_role(self, verb: int) -> str:
        parse = self.parse
        if parse.pos[verb] != "VERB" or parse.lemma[verb] == "be":
            return "A1"
        has_object = parse.child(verb, "obj", "ccomp") is not None
        if self._is_passive(verb):
            return self._in_frame(verb, "passive") or ("A2" if parse.child(verb, "obj") is not None else "A1")
        return "A0" if has_object else self._in_frame(verb, "subject") or "A0"

    def _is_passive(self, verb: int) -> bool:
        parse = self.parse
        if parse.child(verb, "aux:pass", "nsubj:pass", "obl:agent") is not None:
            return True
        if parse.dep[verb] == "amod":
            return parse.tag[verb] == "VBN"
        return parse.child(verb, "nsubj") is None and parse.verb_form(verb).voice == "passive"

    def _role_of(self, predicate: int, child: int) -> str | None:
        parse = self.parse
        dep = parse.dep[child]
        if dep.endswith(":tmod"):
            return "AM-TMP"
        if dep in ("obj", "ccomp"):
            return "A1"
        if dep == "iobj":
            return "A2"
        if dep == "obl:agent":
            return "A0"
        if dep == "xcomp":
            is_infinitive = parse.marker(child) == "to" and parse.pos[predicate] == "VERB"
            if is_infinitive and parse.lemma[predicate] not in self._catenatives:
                return "AM-PRP"
            taken = parse.child(predicate, "obj", "nsubj:pass") is not None or parse.pos[child] != "VERB"
            return "A2" if taken else "A1"
        if dep in ("advmod", "compound:prt"):
            role = self._modifiers.get(parse.lower[child])
            return str(role) if role else "AM-MNR" if parse.lower[child].endswith("ly") else None
        if dep == "compound":
            return self._in_frame(predicate, "compound")
        return self._oblique_role(predicate, child) if dep in _OBLIQUES else None

    def _oblique_role(self, predicate: int, child: int) -> str | None:
        parse = self.parse
        marker = parse.marker(child)
        if self._is_time(child) and (marker is None or marker in self._time_prepositions):
            return "AM-TMP"
        if parse.is_predicate(child) and marker == "to":
            return "AM-PRP"
        if role := self._in_frame(predicate, marker):
            return role
        modifier = self._modifiers.get(marker or "")
        if parse.is_predicate(predicate) or modifier in ("AM-TMP", "AM-CAU") or parse.lemma[predicate] in self._frames:
            return str(modifier) if modifier else None
        return None

    def _is_time(self, word: int) -> bool:
        lemma = self.parse.lemma[word]
        if not lemma[0].isdigit():
            return lemma in self._time_nouns
        is_year = len(lemma) == 4 and lemma.startswith(("19", "20"))
        return is_year or ":" in lemma or lemma.count("-") == 2 or ("/" in lemma and self.parse.marker(word) != "to")

    def _stray_times(self, noun: int) -> Iterator[int]:
        """Times that end an argument, as in "moved to the ward on Monday": parsers often hang them on the noun."""
        parse = self.parse
        while later := [child for child in parse.children[noun] if child > noun and parse.dep[child] != "punct"]:
            noun = later[-1]
            if not parse.dep[noun].startswith("nmod") or parse.marker(noun) in ("after", "before", "prior to"):
                return
            if self._is_time(noun):
                if parse.marker(noun) in (None, "on", "at", "in"):
                    yield noun
                return


def roles(note: Note) -> Roles:
    """The note's predicate-argument structure: from the input's `roles` if it has any, or else from its parse."""
    return note.derived(Roles)
