"""Facts about the dates on either side of an event in its sentence."""

from operator import attrgetter

from tr_engine.analysis.note import Note
from tr_engine.dating import cues
from tr_engine.dating.sources import Slot
from tr_engine.language.facts import Vocabulary


def add_date_facts(facts: Vocabulary, side: str) -> None:
    """Declare the facts about the date "before" or "after" an event."""
    date_of = attrgetter(side)

    def gap(note: Note, slot: Slot) -> int | None:
        return max(date.first - slot.last, slot.first - date.last) if (date := date_of(slot)) else None

    def lead(note: Note, slot: Slot) -> str | None:
        date = date_of(slot)
        return date and (note.tokens.lower[date.first - 1] if date.first > note.sentences[date.sentence][0] else "^")

    def breaks(note: Note, slot: Slot) -> int | None:
        date = date_of(slot)
        return date and cues.clause_breaks(note, min(date.last, slot.last), max(date.first, slot.first))

    def clause(note: Note, slot: Slot) -> str | None:
        if not (date := date_of(slot)) or date.verb is None or slot.end.verb is None:
            return None
        if date.verb == slot.end.verb:
            return "same"
        later = max(date.verb, slot.end.verb)
        has_subject = note.parse.child(later, "nsubj", "nsubj:pass") is not None
        return "apart" if has_subject and note.parse.dep[later] in ("conj", "parataxis") else "other"

    def passed(note: Note, slot: Slot) -> tuple[str, ...]:
        date = date_of(slot)
        return cues.between(note, min(date.last, slot.last), max(date.first, slot.first)) if date else ()

    date = f"the date {side} it in its sentence"
    gap.__doc__ = f"How many tokens lie between it and {date}."
    lead.__doc__ = f'The token just before {date}, or "^" if that opens the sentence.'
    breaks.__doc__ = f"How many commas and conjunctions (`DayBreak.clause`) lie between it and {date}."
    clause.__doc__ = f"Whether {date} is in the `same` clause, an `other`, or one `apart` with its own subject."
    passed.__doc__ = f"The values in `words DayCue` of the words between it and {date}."
    facts.fact(f"{side}_gap", "number")(gap)
    facts.fact(f"{side}_lead", "word")(lead)
    facts.fact(f"{side}_breaks", "number", uses=[cues.DAY_BREAK])(breaks)
    facts.fact(f"{side}_clause", "label", layer="parse", values=("same", "other", "apart"))(clause)
    facts.fact(f"{side}_between", "labels", values=cues.kinds, uses=[cues.DAY_CUE])(passed)
