"""Which of the links that the engine found are sure enough to bound an event."""

from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter

from tr_engine.analysis.note import Note
from tr_engine.dating.cues import clause_breaks
from tr_engine.dating.graph import is_learnt
from tr_engine.dating.scene import placed_mentions
from tr_engine.document import Event, Link
from tr_engine.language.words import engine_words
from tr_engine.mentions.ends import End
from tr_engine.times.context import is_background

PLANNING_VERB = engine_words("PlanningVerb", "Verbs whose date is that of the planning, and not of what is planned.")
DUE_LEAD = engine_words(
    "DueLead", "Prepositions which, even after such a verb, lead to the day on which a step is due."
)

# A bound is only as sure as the weakest link on its way, and links between sentences are the weakest.
_SURE_IN_A_SENTENCE, _SURE_ACROSS_SENTENCES = 0.7, 0.9


def sure_links(note: Note, links: Iterable[Link]) -> Iterator[Link]:
    """The found links that bounds may rest on. The others are still kept, if they fit."""
    ends = {it.mention.id: it for it in note.derived(placed_mentions)}
    links = list(links)
    # Like links to the items of one list, as to "pain and fevers", are as sure as the surest of them.
    surest: dict[tuple[object, ...], float] = {}
    for link in links:
        key = _shared(link, ends)
        surest[key] = max(surest.get(key, 0), link.confidence or 0)
    for link in links:
        one, other = ends.get(link.from_id), ends.get(link.to_id)
        if one and other and is_learnt(link) and (_are_listed(note, one, other) or _holds_a_plan(one, other)):
            continue
        if one and other and (_dates_the_planning(note, one, other) or _dates_the_planning(note, other, one)):
            continue
        if (one and one.sentence) == (other and other.sentence):
            if surest[_shared(link, ends)] >= _SURE_IN_A_SENTENCE:
                yield link
        elif (link.confidence or 0) >= _SURE_ACROSS_SENTENCES and link.type != "SIMULTANEOUS":
            yield link


def _shared(link: Link, ends: Mapping[str, End]) -> tuple[object, ...]:
    """A link's type and ends, with one name for all the events of a list."""
    pair = ((name, ends.get(name)) for name in (link.from_id, link.to_id))
    return link.type, *(end.conjunct if end and not end.is_time else name for name, end in pair)


def _is_planned(end: End) -> bool:
    return isinstance(end.mention, Event) and end.mention.modality == "PLANNED"


def _holds_a_plan(one: End, other: End) -> bool:
    """Whether a planned event is linked to another event. The SVM takes it to have happened where it is told."""
    return not (one.is_time or other.is_time) and (_is_planned(one) or _is_planned(other))


def _dates_the_planning(note: Note, event: End, time: End) -> bool:
    """In "an MRI was ordered on 3/2" the date is not the one on which the MRI is due."""
    if not (time.is_time and _is_planned(event)):
        return False
    if time.verb is None or (time.marker or "") in note.pack.words(DUE_LEAD):
        return False
    return (
        note.parse.lower[time.verb] in note.pack.words(PLANNING_VERB)
        and note.parse.verb_form(time.word).tense == "past"
    )


def _are_listed(note: Note, one: End, other: End) -> bool:
    """Whether two mentions are in separate items of a list, whose order tells nothing of their times."""
    one, other = sorted((one, other), key=attrgetter("first"))
    if one.sentence != other.sentence:
        return is_background(note, one.first) or is_background(note, other.first)
    # In "presented with pain and fevers" the "and" parts the fevers from the pain, and not from the verb.
    shares_verb = one.word == other.verb and other.conjunct != other.word
    if shares_verb or not clause_breaks(note, one.last, other.first):
        return False
    if one.is_time or other.is_time:
        return is_background(note, one.first)
    return is_background(note, one.first) or one.conjunct == other.conjunct or one.verb == other.verb
