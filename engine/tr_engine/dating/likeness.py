"""Finding, by its name, an earlier mention of the same thing as an event."""

from collections.abc import Iterable, Iterator

from tr_engine.analysis.note import Note
from tr_engine.dating.steps import EventStep, Tie
from tr_engine.language.words import engine_words

BACK_REFERENCE = engine_words("BackReference", "Names that point back to an earlier event, under its type or class.")
NAME_FILLER = engine_words("NameFiller", "Words that are ignored when the names of two events are compared.")
BODY_SIDE = engine_words("SideOfBody", "Words that tell two events apart, however alike the rest of their names.")

_DEVICE, _PROCEDURE = "device", "procedure"


def tie_to_earlier_mentions(note: Note, steps: Iterable[EventStep]) -> None:
    """Give each step its `first_mention` and its `likeness`, if it has them."""
    seen: dict[tuple[object, ...], EventStep] = {}
    # That a scan "showed" one thing does not date what the next one showed.
    for step in (it for it in steps if it.event.type != "EVIDENTIAL" and it.event.id):
        names = list(_names(note, step))
        pointed_at = _pointed_at(note, step)
        # "The procedure" is the latest procedure, even if an earlier one went by the same word.
        reference = ("reference", pointed_at)
        wanted = [reference, *names] if pointed_at == step.end.kind else [*names, reference]
        if pointed_at == _DEVICE:  # "the catheter" may have come with an operation
            wanted = [*names, reference, ("reference", _PROCEDURE)]
        if name := next((it for it in wanted if it in seen and _may_be_one(note, step, seen[it])), None):
            step.ties["first_mention"], step.likeness = Tie(seen[name]), str(name[0])
        # A name with a class of its own to point to, such as "the tube", is never meant by "the drug".
        has_own = step.end.kind in note.pack.words(BACK_REFERENCE).values
        seen |= dict.fromkeys([*names, ("reference", step.end.kind if has_own else step.event.type)], step)


def _pointed_at(note: Note, step: EventStep) -> object:
    """What a bare name such as "the scan" points back to. "Radiation therapy" is a name in its own right."""
    references = note.pack.words(BACK_REFERENCE)
    is_bare = all(it in references or f"{it}s" in references for it in _name_words(note, step))
    return references.get(step.end.head) if is_bare else None


def _may_be_one(note: Note, one: EventStep, other: EventStep) -> bool:
    """The left knee is never the right knee, nor is back pain chest pain."""
    if one.event.type == "PROBLEM":
        own, others = _name_words(note, one), _name_words(note, other)
        if min(len(own), len(others)) > 1 and set(own[:-1]).isdisjoint(others) and set(others[:-1]).isdisjoint(own):
            return False
    sides, lower = note.pack.words(BODY_SIDE), note.tokens.lower
    return len({sides.get(word) for it in (one, other) for word in lower[it.first : it.last]} - {None}) < 2


def _names(note: Note, step: EventStep) -> Iterator[tuple[object, ...]]:
    """The keys under which another mention of the same thing would find this one, the surest first."""
    kind = step.event.type
    if step.event.concept and not _pointed_at(note, step):
        yield "same", kind, step.event.concept
    if words := _name_words(note, step):
        yield "same", kind, words
        yield "head", kind, words[-1]
        yield from (("word", kind, word) for word in words if len(word) > 3 and kind == "TREATMENT")


def _name_words(note: Note, step: EventStep) -> tuple[str, ...]:
    fillers, tokens = note.pack.words(NAME_FILLER), note.tokens.lower[step.first : step.last]
    return tuple(it.removesuffix("s") for it in tokens if it.isalpha() and it not in fillers)
