"""Finding, by its name, an earlier mention of the same thing as an event."""

from collections.abc import Iterable, Iterator

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words
from tr_engine.timeline import cues
from tr_engine.timeline.sources import Offer, Slot

BACK_REFERENCE = engine_words("BackReference", "Names that point back to an earlier event, under its type or class.")
NAME_FILLER = engine_words("NameFiller", "Words that are ignored when the names of two events are compared.")
BODY_SIDE = engine_words("SideOfBody", "Words that tell two events apart, however alike the rest of their names.")


def offer_earlier_mentions(note: Note, slots: Iterable[Slot]) -> None:
    """Give each slot its `first_mention` and its `likeness`, if it has them."""
    seen: dict[tuple[object, ...], Slot] = {}
    for slot in slots:
        names = list(_names(note, slot))
        pointed_at = note.pack.words(BACK_REFERENCE).get(slot.end.head) if slot.last - slot.first < 3 else None
        # "The procedure" is the latest procedure, even if an earlier one went by the same word.
        reference = ("reference", pointed_at)
        wanted = [reference, *names] if pointed_at == slot.end.kind else [*names, reference]
        name = next((it for it in wanted if it in seen and _may_be_one(note, slot, seen[it])), None)
        if name and not cues.is_restarted(note, slot):
            earlier, slot.likeness = seen[name], str(name[0])
            slot.offers["first_mention"] = Offer(earlier.event.id, earlier.guess, earlier)
        seen |= dict.fromkeys([*names, ("reference", slot.event.type or ""), ("reference", slot.end.kind or "")], slot)


def _may_be_one(note: Note, one: Slot, other: Slot) -> bool:
    """The left knee is never the right knee, nor is back pain chest pain."""
    if one.event.type == "PROBLEM":
        own, others = _name_words(note, one), _name_words(note, other)
        if min(len(own), len(others)) > 1 and set(own[:-1]).isdisjoint(others) and set(others[:-1]).isdisjoint(own):
            return False
    sides, lower = note.pack.words(BODY_SIDE), note.tokens.lower
    return len({sides.get(word) for it in (one, other) for word in lower[it.first : it.last]} - {None}) < 2


def _names(note: Note, slot: Slot) -> Iterator[tuple[object, ...]]:
    """The keys under which another mention of the same thing would find this one, the surest first."""
    kind = slot.event.type
    if words := _name_words(note, slot):
        yield "same", kind, words
        yield "head", kind, words[-1]
        yield from (("word", kind, word) for word in words if len(word) > 3)


def _name_words(note: Note, slot: Slot) -> tuple[str, ...]:
    fillers, tokens = note.pack.words(NAME_FILLER), note.tokens.lower[slot.first : slot.last]
    return tuple(it.removesuffix("s") for it in tokens if it.isalpha() and it not in fillers)
