"""The events of which a verb tells: the heparin of "heparin was stopped", and the mass of "CT showed a mass"."""

from collections.abc import Iterator

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.document import Event
from tr_engine.language.words import engine_words

VERB = engine_words("TellingVerb", "Verbs and their nouns that only tell of another event, under what they tell.")
LINK = engine_words("ObjectLink", "Words that lead from a `TellingVerb` or a report to its objects, or join these.")

_ARGUMENTS = ("obj", "iobj", "nsubj:pass", "ccomp", "xcomp")
_BENEATH = ("conj", "appos", "obj", "nsubj", "nsubj:pass", "xcomp")
_NEAR = 30


def telling(note: Note, event: Event) -> str | None:
    """What a mere verb tells: `report` for evidence, or else its value in `TellingVerb`. Other events have None."""
    if event.type != "OCCURRENCE":
        return "report" if event.type == "EVIDENTIAL" else None
    parse, verbs = note.parse, note.pack.words(VERB)
    if not (words := parse.covering(event.start, event.end)):
        return None
    rest = parse.lower[words.start + 1 : words.stop]
    found = (verbs.get(" ".join([first, *rest])) for first in (parse.lower[words.start], parse.lemma[words.start]))
    return next((str(it) for it in found if it), None)


def is_mere_verb(note: Note, event: Event) -> bool:
    """Whether the event names nothing of its own."""
    return telling(note, event) is not None


class Objects:
    """Finds the objects of mere verbs among the named events, by the parse and, in a terse note, beside the verb."""

    def __init__(self, note: Note) -> None:
        self._note, self._parse, self._links = note, note.parse, note.pack.words(LINK)
        self._event_at = {
            word: event
            for event in note.document.events
            if event.concept is not None
            for word in self._parse.covering(event.start, event.end)
        }
        self._timed = {word for it in note.document.times for word in self._parse.covering(it.start, it.end)}

    def of(self, verb: Event) -> list[Event]:
        """The objects of a mere verb, in text order."""
        parse = self._parse
        if (head := parse.head_of(verb.start, verb.end)) is None:
            return []
        # A report's subject is its source, but whatever "resolved" or "began" is its subject.
        reports, words = telling(self._note, verb) == "report", parse.covering(verb.start, verb.end)
        found = list(self._beside(words.stop, 1)) + list(self._governed(head))
        if not found and not reports:
            found = list(self._subjects(head)) or list(self._beside(words.start - 1, -1))
        return sorted({id(it): it for it in found}.values(), key=lambda it: it.start)

    def _governed(self, verb: int) -> Iterator[Event]:
        parse = self._parse
        for child in parse.children[verb]:
            if parse.dep[child] in _ARGUMENTS or (child > verb and self._is_linked(child)):
                yield from self._within(child, verb)

    def _subjects(self, verb: int) -> Iterator[Event]:
        """Its subject, that of the verb to which it is joined, or the noun that it describes."""
        parse, word = self._parse, verb
        while word != ROOT and verb - word < _NEAR:
            subject = parse.child(word, "nsubj", "nsubj:pass")
            if subject is not None and parse.tag[subject] != "WDT":
                yield from self._within(subject, verb)
                return
            if parse.dep[word] in ("acl", "acl:relcl"):
                yield from filter(None, [self._event_at.get(parse.head[word])])
                return
            word = parse.head[word] if parse.dep[word] in ("conj", "xcomp") else ROOT

    def _within(self, word: int, verb: int) -> Iterator[Event]:
        """The event that a phrase names, and those listed with it. "A course of" hands on to what follows."""
        parse, waiting = self._parse, [word]
        for word in waiting:
            if event := self._event_at.get(word):
                yield event
            for child in parse.children[word]:
                is_listed = parse.dep[child] in _BENEATH and (parse.pos[child] != "VERB" or not event)
                is_inner = not event and (parse.dep[child] == "compound" or self._is_linked(child))
                if (is_listed or is_inner) and abs(child - verb) < _NEAR:
                    waiting.append(child)

    def _is_linked(self, word: int) -> bool:
        return self._parse.dep[word] in ("obl", "nmod") and self._links.get(self._parse.marker(word) or "") == "leading"

    def _beside(self, word: int, step: int) -> Iterator[Event]:
        """The list of like events that begins next to a verb, on one side."""
        parse, first = self._parse, None
        for at in range(word, min(max(word + step * _NEAR, -1), len(parse)), step):
            if parse.sentence[at] != parse.sentence[word - step]:
                return
            link = self._links.get(parse.lower[at])
            if event := self._event_at.get(at):
                first = first or event
                if event.type != first.type or (event is not first and self._opens_clause(at)):
                    return
                yield event
            elif link:
                if link != ("joining" if first else "leading" if step > 0 else "trailing") and link != "passing":
                    return
            elif at not in self._timed and parse.pos[at] not in ("DET", "ADJ", "ADV", "NUM", "AUX"):
                return

    def _opens_clause(self, word: int) -> bool:
        """Whether an item is the subject of a verb of its own, as in "stopped heparin and warfarin was begun"."""
        parse = self._parse
        while parse.dep[word] in ("compound", "amod"):
            word = parse.head[word]
        return parse.dep[word] in ("nsubj", "nsubj:pass")
