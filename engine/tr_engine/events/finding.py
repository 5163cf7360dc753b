"""Finding events: the rules first, then the parser's own recogniser if it has one, then the tagger."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.span_task import SpanTask
from tr_engine.document import Event, Mention
from tr_engine.events import terms
from tr_engine.events.phrases import characters, has_term, is_nameless, joined, names_something, openings, trimmed
from tr_engine.events.tagger import PART, Tagger, teaches
from tr_engine.events.terms import lexicon_of, term_classes, token_of_word
from tr_engine.language.spans import Span
from tr_engine.language.words import engine_words
from tr_learners.sequence import Tagged

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack
    from tr_engine.runtime import Runtime

EVENTLESS = engine_words("EventlessSection", "The values of `Section` under which no event is looked for.")
TECHNIQUE_CUE = engine_words("TechniqueCue", "Words which show that the steps of an operation are being told.")


class EventTask(SpanTask):
    """Which words are events, and of what type."""

    name = "event"
    needs_parser = True

    def labels_in(self, pack: "Pack") -> Sequence[str]:
        return pack.settings.event_types

    def gold_spans(self, note: Note) -> Sequence[Mention] | None:
        return note.document.events if teaches(note) else None


EVENT = EventTask()
EVENT.capture("widen", "label", "With `widen=yes` the tagger may add the rest of the phrase to the span.", ["yes"])


@EVENT.facts.fact("heads_phrase", "flag", layer="parse")
def heads_phrase(note: Note, span: Span) -> bool:
    """It is made of whole words, and modifies no word after it: "stroke", but not in "stroke clinic"."""
    parse = note.parse
    words = parse.covering(span.start, span.end)
    if not words or parse.start[words[0]] < span.start or parse.end[words[-1]] > span.end + 1:
        return False
    # The parser may read on past a bracket, a comma or the edge of a cell.
    if words.stop in note.derived(openings) or parse.tag[min(words.stop, len(parse) - 1)] in ("-LRB-", ",", "."):
        return True
    return parse.head[words[-1]] <= words[-1] or parse.dep[words[-1]] not in ("compound", "amod")


@EVENT.facts.fact("pos", "label", layer="parse")
def pos(note: Note, span: Span) -> str | None:
    """The part of speech of its last word, such as NOUN, PROPN or VERB."""
    words = note.parse.covering(span.start, span.end)
    return note.parse.pos[words[-1]] if words else None


@EVENT.facts.fact("object_of", "word", layer="parse")
def object_of(note: Note, span: Span) -> str | None:
    """The lemma of the verb of which its last word is the object or the passive subject."""
    parse = note.parse
    words = parse.covering(span.start, span.end)
    is_object = words and parse.dep[words[-1]] in ("obj", "nsubj:pass")
    return parse.lemma[parse.head[words[-1]]] if is_object else None


@EVENT.facts.fact("is_listed", "flag", layer="parse", uses=terms.LISTS)
def is_listed(note: Note, span: Span) -> bool:
    """One of its words is in a list of terms, or has the ending of a term."""
    return any(note.derived(term_classes)[0][word] for word in note.parse.covering(span.start, span.end))


@EVENT.facts.fact("term", "label", layer="parse", uses=terms.LISTS, values=[*terms.TERM_LISTS, "none"])
def term(note: Note, span: Span) -> str | None:
    """The type of event that its last word names, by the lists of terms and synonyms, the drugs or its ending."""
    words = note.parse.covering(span.start, span.end)
    return terms.type_of(note.derived(term_classes)[0][words[-1]]) if words else None


@EVENT.facts.fact("is_drug", "flag", uses=terms.LISTS)
def is_drug(note: Note, span: Span) -> bool:
    """Its text is the name of a drug or of a class of drugs: a listed one, one of the terminology, or by its ending."""
    name = note.tokens.written(span.first, span.last).lower()
    return lexicon_of(note.pack).guess(name, name) in (*terms.DRUG_CLASSES, "TREATMENT.drug_class")


@EVENT.facts.fact("opens_sentence", "flag")
def opens_sentence(note: Note, span: Span) -> bool:
    """It begins its sentence."""
    return note.sentences[note.sentence_of[span.first]][0] == span.first


@EVENT.facts.fact("is_narrated", "flag", layer="parse")
def is_narrated(note: Note, span: Span) -> bool:
    """Its sentence has a verb in the past tense."""
    words = note.parse.words_of(note.sentence_of[span.first])
    return "VBD" in note.parse.tag[words.start : words.stop]


def _technique_starts(note: Note) -> list[int]:
    return [first for first, _, _ in note.pack.words(TECHNIQUE_CUE).find(note.tokens.lower, 0, len(note.tokens))]


def _is_in_technique(note: Note, token: int) -> bool:
    starts = note.derived(_technique_starts)
    place = bisect_left(starts, note.sentences[note.sentence_of[token]][1])
    return place > 0 and starts[place - 1] >= note.section_at(token).first


@EVENT.facts.fact("in_technique", "flag", uses=[TECHNIQUE_CUE])
def in_technique(note: Note, span: Span) -> bool:
    """It is part of the account of an operation: a `TechniqueCue` is in its sentence, or earlier in its section."""
    return _is_in_technique(note, span.first)


class EventFinder:
    """Finds a note's events. None overlaps another, a time or a blocker."""

    def __init__(self, runtime: "Runtime", tagger: Tagger | None) -> None:
        self._rules = runtime.finder(EVENT)
        self._types = runtime.pack.settings.event_types
        self._tagger = tagger

    def find(self, note: Note) -> list[Event]:
        """The events in text order, without ids."""
        taken = bytearray(len(note.document.text))
        for time in note.document.times:
            _take(taken, time.start, time.end)
        for section in note.sections:
            if section.name in note.pack.words(EVENTLESS) and section.first < section.last:
                _take(taken, note.tokens.starts[section.first], note.tokens.ends[section.last - 1])
        rules = self._rules
        # Such rules match common words, and most notes have no use for them.
        for flag, places in (("in_technique", note.derived(_technique_starts)), ("in_header_row", note.layout.rows)):
            rules = rules if places else rules.lacking(flag)
        candidates = [it for it in rules.candidates(note) if it.label == "NONE" or _free(taken, it.start, it.end)]
        winners, blockers = self._rules.choose(candidates)
        blocked = bytearray(len(taken))
        for blocker in blockers:
            _take(taken, blocker.start, blocker.end)
            _take(blocked, blocker.start, blocker.end)
        labels = self._tagger.labels if self._tagger else ()
        cores, events = [], []
        for span in winners:
            if "widen" in span.captures and span.label in labels:
                cores.append(span)
            else:
                events.append(_event(note, span.start, span.end, span.label, span.rule.source))
                _take(taken, span.start, span.end)
        claimed = bytearray(taken)
        for span in cores:
            _take(claimed, span.start, span.end)
        for start, end, label in note.parse.entities:
            if label in self._types and _free(claimed, start, end):
                events.append(_event(note, start, end, label, "the parser's recogniser"))
                _take(claimed, start, end)
                _take(taken, start, end)
        if self._tagger and len(note.parse):
            tagged = _tagged_events(note, self._tagger, taken, cores)
            events += [it for it in tagged if not _is_left_over(note, it, blocked)]
        return sorted(events, key=lambda event: event.start)


def _tagged_events(note: Note, tagger: Tagger, taken: bytearray, cores: list[Span]) -> list[Event]:
    """What the tagger finds in the characters not `taken`. A span that holds a rule's core is that rule's."""
    parse, events = note.parse, []
    barred = {word for word, start in enumerate(parse.start) if taken.find(1, start, parse.end[word]) >= 0}
    fixed: list[Tagged] = []
    sources = []
    for core in cores:
        words = parse.covering(core.start, core.end)
        if words and barred.isdisjoint(words) and (not fixed or fixed[-1].last <= words.start):
            fixed.append(Tagged(words.start, words.stop, tagger.labels.index(core.label)))
            sources.append(core.rule.source)
        elif not fixed or parse.end[fixed[-1].last - 1] <= core.start:
            events.append(_event(note, core.start, core.end, core.label, core.rule.source))
            barred.update(words)
    for first, last, label in joined(note, tagger.tag(note, list(barred), fixed), fixed):
        held = range(bisect_left(fixed, (first,)), bisect_left(fixed, (last,)))
        # Two rules' spans stay two events, even where the tagger would join them.
        pieces = [(first, last, sources[held[0]] if held else f"svm {PART}")]
        if len(held) > 1:
            pieces = [(first if it == held[0] else fixed[it].first, fixed[it].last, sources[it]) for it in held]
        for start, stop, source in pieces:
            words = trimmed(note, start, stop)
            if words and (held or _names_event(note, words)):
                events.append(_event(note, *characters(note, words), tagger.labels[label], source))
    return events


def _names_event(note: Note, words: range) -> bool:
    if has_term(note, words):
        return not is_nameless(note, words)
    # In the account of an operation, the words that no list knows are nearly all instruments and anatomy.
    return names_something(note, words) and not _is_in_technique(note, token_of_word(note, words[0]))


def _is_left_over(note: Note, event: Event, blocked: bytearray) -> bool:
    """Whether the tagger found only what a blocker has left of a phrase: the "weighted" of "weighted retractor"."""
    parse = note.parse
    if event.source != f"svm {PART}":
        return False
    word = parse.covering(event.start, event.end)[-1]
    head = word + 1 if note.derived(term_classes)[1][word] == "first" else parse.head[word]
    modifies = head != parse.head[word] or parse.dep[word] in ("compound", "amod")
    return head > word and modifies and bool(blocked[parse.start[head]])


def _event(note: Note, start: int, end: int, label: str, source: str) -> Event:
    return Event("", start, end, note.document.text[start:end], label, source)


def _free(taken: bytearray, start: int, end: int) -> bool:
    return taken.find(1, start, end) < 0


def _take(taken: bytearray, start: int, end: int) -> None:
    taken[start:end] = b"\1" * (end - start)
