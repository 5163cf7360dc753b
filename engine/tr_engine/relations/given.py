"""Giving a type to the links that a document asks about, whatever their ends and direction."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.cascade.cascade import Decision
from tr_engine.document import Link
from tr_engine.mentions.ends import End
from tr_engine.relations.linker import Linker
from tr_engine.relations.pairs import Pair
from tr_engine.relations.section_time import Timing, by_days, clock_days, decide_timings

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime

#: The order in which the times of a document come, where their days are unknown.
_USUAL_ORDER = ("ADMISSION", "DISCHARGE", "DCT")


def classify_given(runtime: "Runtime", note: Note, ends: Sequence[End]) -> None:
    """Fill in the type of each link that has none."""
    by_id = {end.mention.id: end for end in ends}
    pairs: dict[tuple[int, int], list[Link]] = {}
    timings: dict[Timing, list[Link]] = {}
    days = clock_days(note) | {time.id: time.value for time in note.document.times if time.value}
    for link in note.document.links:
        one, other = by_id.get(link.from_id), by_id.get(link.to_id)
        if link.type:
            continue
        if one and other:
            pairs.setdefault((min(one.index, other.index), max(one.index, other.index)), []).append(link)
        elif label := by_days(days.get(link.from_id), days.get(link.to_id)):
            fill(note, link, Decision(label, 1.0, "the calendar"))
        elif end := one or other:
            timings.setdefault(Timing(end, link.to_id if one else link.from_id), []).append(link)
        elif link.from_id in _USUAL_ORDER and link.to_id in _USUAL_ORDER:
            is_later = _USUAL_ORDER.index(link.from_id) > _USUAL_ORDER.index(link.to_id)
            fill(note, link, Decision("BEFORE", 0.5, "the usual order of a stay"), inverted=is_later)
    for pair, decision in Linker.of(runtime).classify(note, [Pair(note, ends[a], ends[b]) for a, b in sorted(pairs)]):
        for link in pairs[pair.e1.index, pair.e2.index]:
            fill(note, link, decision, inverted=link.from_id != pair.e1.mention.id)
    for timing, decision in decide_timings(runtime, note, list(timings)):
        for link in timings[timing]:
            fill(note, link, decision, inverted=link.from_id == timing.clock)


def fill(note: Note, link: Link, decision: Decision, inverted: bool = False) -> Link:
    """Write a decision into a link, if the pack has its label."""
    relations = note.pack.settings.relations
    if decision.label in relations:
        link.type = relations[decision.label].inverse if inverted else decision.label
        link.confidence, link.source = decision.confidence, decision.source
    return link
