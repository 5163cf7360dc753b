"""The plain name of an event: "furosemide" for "IV Lasix", and "left knee pain" for "severe pain in the L knee"."""

import re
from functools import cache, lru_cache, reduce
from itertools import takewhile
from operator import or_
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.pack import Pack
from tr_engine.document import Event
from tr_engine.events import terms
from tr_engine.events.abbreviations import definitions
from tr_engine.events.names import WORD, key_of, longest_names
from tr_engine.events.objects import is_mere_verb
from tr_engine.events.synonyms import DRUG_SYNONYMS, HOMOGRAPH, SYNONYM_LISTS
from tr_engine.events.terms import DRUG_CLASSES, lexicon_of, term_classes, type_of
from tr_engine.language.words import engine_words

FILLER = engine_words("ConceptFiller", "Words that a concept leaves out, such as `severe` and `repeat`.")
KIND = engine_words("TreatmentKind", "The classes of `TreatmentTerm`, under the kind of treatment that each makes.")
SITE_LINK = engine_words("SiteLink", "Words that lead from an event to the part of the body that its concept takes in.")
LISTS = (FILLER, KIND, SITE_LINK, *terms.LISTS)

_SITES = ("other.body", "other.site", "other.side")
_LONGEST_SITE = 7
_ASIDE = re.compile(r"\([^)]*\)?")


class _Part(NamedTuple):
    """A name or a single word of a concept, with its class of term and the mark that joins it on."""

    name: str
    kind: str
    mark: str


class Namer:
    """Gives the words of an event their plain name, by a pack's synonyms and the drug terminology."""

    def __init__(self, pack: Pack) -> None:
        self._lexicon = lexicon_of(pack)
        self._fillers = {key_of(it) for it, _ in pack.words(FILLER).entries}
        self._kinds = pack.words(KIND).entries
        self._homographs = pack.words(HOMOGRAPH)
        self._drugs = _table(pack, DRUG_SYNONYMS)
        self._tables = [(type_of(kind), _table(pack, name)) for kind, name in SYNONYM_LISTS.items()]
        self._synonyms = cache(self._synonyms_for)
        self.name = lru_cache(maxsize=20_000)(self._name)

    def kind(self, classes: list[str]) -> str | None:
        """The kind of treatment that words of these classes make."""
        return next((str(kind) for name, kind in self._kinds if f"TREATMENT.{name}" in classes), None)

    def _name(self, text: str, event_type: str | None) -> str:
        parts = self._parts(text, event_type)
        drugs = [part.name for part in parts if part.kind in DRUG_CLASSES]
        if drugs and event_type == "TREATMENT" and self.kind([part.kind for part in parts]) == "drug":
            return self._plain(key_of(joined := "-".join(dict.fromkeys(drugs))), event_type) or joined
        # "CT chest" is "chest CT".
        site = list(takewhile(lambda part: part.kind in _SITES, reversed(parts)))[::-1]
        if 0 < len(site) < len(parts) and type_of(parts[-len(site) - 1].kind):
            parts = [*site, parts[0]._replace(mark=" "), *parts[1 : -len(site)]]
        name = "".join(part.mark + part.name for part in parts)[1:]
        return self._plain(key_of(name), event_type) or name or " ".join(text.lower().split())

    def _parts(self, text: str, event_type: str | None) -> list[_Part]:
        found = list(WORD.finditer(text))
        words, listed = [word[1].lower() for word in found], self._lexicon.terms
        ordinary = {words[at] for at, word in enumerate(found) if self._is_ordinary(word[1], at, words, text)}

        def look_up(key: str) -> str | None:
            if key in ordinary and key not in self._fillers:
                return None
            one = key.removesuffix("s") if len(key) > 3 else key
            plain = self._plain(key, event_type) or (one != key and self._plain(one, event_type))
            return plain or ("" if key in self._fillers else next((it for it in (one, key) if it in listed), None))

        parts: list[_Part] = []
        for first, _, plain in longest_names(words, look_up):
            name = words[first] if plain is None else plain
            # "Pfizer vaccine" says "vaccine" once.
            if name and not (parts and f" {parts[-1].name}".endswith(f" {name}")):
                is_joined = first > 0 and text[found[first - 1].end() : found[first].start()] == "-"
                parts.append(_Part(name, self._lexicon.guess(name, name), "-" if is_joined else " "))
        return parts

    def _is_ordinary(self, written: str, at: int, words: list[str], text: str) -> bool:
        """Whether a `Homograph` has its everyday sense, as in "10 mm nodule". Alone, last or in capitals it has not."""
        if (kind := self._homographs.get(words[at])) is None or len(words) == 1:
            return False
        if at and words[at - 1][0].isdigit():
            return True
        is_last = at == len(words) - 1 and (kind != "capitals" or written.isupper())
        return not (is_last or (written.isupper() and not text.isupper()))

    def _plain(self, key: str, event_type: str | None) -> str | None:
        """The plain name of a key, by the pack's synonyms or else by the terminology."""
        if plain := self._synonyms(event_type).get(key):
            return plain
        generic = self._lexicon.generic_name(key)
        return generic and self._drugs.get(key_of(generic), generic)

    def _synonyms_for(self, event_type: str | None) -> dict[str, str]:
        """The synonyms of drugs and sites, and before those the ones of the event's own type."""
        own = (table for kind, table in reversed(self._tables) if kind == event_type or None in (kind, event_type))
        return reduce(or_, own, self._drugs)


def _table(pack: Pack, name: str) -> dict[str, str]:
    entries = pack.words(name).entries
    table = {key_of(str(plain)): str(plain) for _, plain in entries}
    return table | {key_of(spelling): str(plain) for spelling, plain in reversed(entries)}


namer_of = lru_cache(maxsize=4)(Namer)


def concept_of(note: Note, event: Event) -> str | None:
    """The concept that the event was given, or else its plain name. A mere verb, such as "showed", has none."""
    if event.concept is not None or is_mere_verb(note, event):
        return event.concept
    whole = note.tokens.text
    text = whole[event.start : _with_site(note, event)]
    if defined := note.derived(definitions):
        words = _ASIDE.sub(" ", text).split() or [text]
        text = " ".join(whole[slice(*defined[it])] if it in defined else it for it in words)
    return namer_of(note.pack).name(text, event.type) or None


def _with_site(note: Note, event: Event) -> int:
    """The end of the event, or of the part of the body that follows it: "CT [of the chest]"."""
    parse, classes, end = note.parse, note.derived(term_classes)[0], event.end
    first = parse.covering(event.start, event.end).stop
    if first < len(parse) and parse.lower[first] in (links := note.pack.words(SITE_LINK)):
        for word in range(first + 1, min(len(parse), first + _LONGEST_SITE)):
            if classes[word] not in _SITES and parse.lower[word] not in links:
                break
            if classes[word] == "other.body" and parse.dep[word] != "compound":
                end = parse.end[word]
    return end


def names_of(note: Note, event: Event) -> list[str]:
    """The names under which a vocabulary may have an event: its concept, its text, and its concept without a side."""
    concept = event.concept or ""
    side, _, rest = concept.partition(" ")
    return [concept, event.text, *([rest] if rest and lexicon_of(note.pack).terms.get(side) == "other.side" else [])]


def treatment_kind(note: Note, event: Event) -> str | None:
    """Whether a treatment is a `drug`, a `device` or a `procedure`. Any other event, and general care, have None."""
    if event.type not in ("TREATMENT", None):
        return None
    words, namer = note.parse.covering(event.start, event.end), namer_of(note.pack)
    concept = concept_of(note, event) or ""
    classes = note.derived(term_classes)[0][words.start : words.stop]
    return namer.kind([*classes, lexicon_of(note.pack).guess(concept, concept)])
