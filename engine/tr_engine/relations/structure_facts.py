"""Facts about a pair that D'Souza and Ng do not have: coordination, coreference, dates and pairs of facts."""

from tr_engine.analysis.note import Note
from tr_engine.document import Time
from tr_engine.mentions.classes import CLASS_LISTS
from tr_engine.mentions.dated import CALENDAR_ORDERS, calendar_order
from tr_engine.mentions.end_extras import NATURE_LISTS
from tr_engine.relations.pair_facts import PAIR_FACTS
from tr_engine.relations.pairs import Pair


@PAIR_FACTS.fact("sentences_apart", "number", group="extended")
def sentences_apart(note: Note, pair: Pair) -> int:
    """0 within a sentence, 1 for neighbouring sentences, and so on."""
    return abs(pair.e2.sentence - pair.e1.sentence)


@PAIR_FACTS.fact("mentions_between", "number", group="extended")
def mentions_between(note: Note, pair: Pair) -> int:
    """How many events and times lie between the two."""
    return abs(pair.e2.index - pair.e1.index) - 1


@PAIR_FACTS.fact("path_length", "number", group="extended", layer="parse")
def path_length(note: Note, pair: Pair) -> int | None:
    """The number of steps in `path`."""
    return None if pair.steps is None else pair.steps.count(" ") + 1


@PAIR_FACTS.fact("coordinated", "flag", group="extended", layer="parse")
def coordinated(note: Note, pair: Pair) -> bool:
    """The two are members of one list, or verbs joined by a conjunction."""
    return pair.e1.conjunct == pair.e2.conjunct


@PAIR_FACTS.fact("same_clause", "flag", group="extended", layer="parse")
def same_clause(note: Note, pair: Pair) -> bool:
    """The two belong to one predicate, or to one sentence that has none."""
    return pair.path is not None and pair.e1.verb == pair.e2.verb


@PAIR_FACTS.fact("via", "word", group="extended", layer="parse")
def via(note: Note, pair: Pair) -> str | None:
    """The lemma of the lowest word from which both hang, if it is neither of them."""
    return note.parse.lemma[pair.path[1]] if pair.path and pair.path[0] and pair.path[2] else None


@PAIR_FACTS.fact("path_markers", "words", group="extended", layer="parse")
def path_markers(note: Note, pair: Pair) -> tuple[str, ...]:
    """The prepositions and subordinators on the way down from the top of `path` to e2."""
    if pair.path is None:
        return ()
    parse = note.parse
    return tuple(
        [parse.lower[it] for word in pair.path[2] for it in parse.children[word] if parse.dep[it] in ("case", "mark")]
    )


@PAIR_FACTS.fact("coreferent", "flag", group="extended", layer="parse")
def coreferent(note: Note, pair: Pair) -> bool:
    """The two are events of one polarity, and their heads have one lemma."""
    one, other = pair.e1.mention, pair.e2.mention
    if isinstance(one, Time) or isinstance(other, Time):
        return False
    return pair.e1.lemma == pair.e2.lemma and one.polarity == other.polarity


@PAIR_FACTS.fact("calendar", "label", group="extended", values=CALENDAR_ORDERS)
def calendar(note: Note, pair: Pair) -> str | None:
    """For two dates or clock times with known values, the order of the first and the second."""
    return calendar_order(pair.e1, pair.e2) if pair.e1.is_time and pair.e2.is_time else None


@PAIR_FACTS.fact("own_dates", "label", group="extended", layer="parse", values=CALENDAR_ORDERS)
def own_dates(note: Note, pair: Pair) -> str | None:
    """The order of the date or clock time in the clause of e1 and that in the clause of e2."""
    return calendar_order(pair.e1.own_date, pair.e2.own_date)


@PAIR_FACTS.fact("story_dates", "label", group="extended", layer="parse", values=CALENDAR_ORDERS)
def story_dates(note: Note, pair: Pair) -> str | None:
    """As `own_dates`, but a clause with no date takes the last one before it."""
    return calendar_order(pair.e1.story_date, pair.e2.story_date)


@PAIR_FACTS.fact("same_section", "flag", group="extended")
def same_section(note: Note, pair: Pair) -> bool:
    """The two stand under one heading."""
    return note.section_at(pair.e1.first) is note.section_at(pair.e2.first)


@PAIR_FACTS.fact("classes", "label", group="extended", layer="parse", uses=CLASS_LISTS)
def classes(note: Note, pair: Pair) -> str:
    """The two classes, as in "test showing"."""
    return f"{pair.e1.kind} {pair.e2.kind}"


@PAIR_FACTS.fact("natures", "label", group="extended", layer="parse", uses=NATURE_LISTS)
def natures(note: Note, pair: Pair) -> str:
    """The two natures, as in "probe state"."""
    return f"{pair.e1.nature} {pair.e2.nature}"
