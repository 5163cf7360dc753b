"""Gathering mentions into occurrences: the entries that each may belong to, and the facts about the two."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tr_engine.cascade.cascade import UNDECIDED, Decision
from tr_engine.chart import Item
from tr_engine.language.facts import Vocabulary
from tr_engine.patients import cues
from tr_engine.patients.claims import END, SINCE, START
from tr_engine.patients.facts import MENTION_FACTS, declare
from tr_engine.patients.history import HAPPENED, STATUSES
from tr_engine.patients.names import DRUG, LIKENESSES, OPERATION, PROCEDURE, SORTS, Name, likeness
from tr_engine.patients.pages import Days, Mention

SAME, DIFFERENT = "SAME", "DIFFERENT"

#: How many entries are tried for each key, and in all; and how many of an entry's names are compared.
_PER_KEY, _MOST, _NAMES = 3, 6, 6
_NEAR_DAYS = 3

Key = tuple[object, ...]


class Known(NamedTuple):
    """What the mentions of an occurrence so far show."""

    first: Mention
    last: Mention
    names: tuple[Name, ...] = ()
    #: `happened` once any mention says so, and until then what the last one says.
    status: str = ""
    #: When it seems to begin and end, and the day of the first note in which it has happened.
    days: Days | None = None
    ended: Mention | None = None
    by: int | None = None
    ordinal: int | None = None
    cycle: int | None = None
    is_dated: bool = False
    #: A rule gave it those days.
    is_ruled: bool = False

    def plus(self, mention: Mention) -> "Known":
        """The same, with one more mention."""
        names, happened = self.names, mention.status == HAPPENED
        if mention.name not in names and not (names and mention.name.general):
            names = (*names[: _NAMES - 1], mention.name)
        days = self.days
        # An order to admit is carried out on its day.
        is_told = happened or (mention.name.sort == "step" and mention.days == mention.page.writing.days)
        is_ruled = self.is_ruled
        if is_told and (own := mention.days):
            # The narrower days go first, and then those that a rule gave.
            by_rule = any(it.decision.rule for label, it in mention.claims.items() if label in (START, SINCE))
            if not days or (own[1] - own[0], not by_rule) < (days[1] - days[0], not is_ruled):
                days, is_ruled = own, by_rule
        end = mention.claims.get(END)
        is_stop = not mention.original and (
            end.decision.rule is not None if end else happened and mention.phase == cues.STOP
        )
        return Known(
            self.first,
            mention,
            names,
            HAPPENED if self.status == HAPPENED else mention.status,
            days,
            self.ended or (mention if is_stop else None),
            self.by or (mention.page.day if happened else None),
            self.ordinal or mention.ordinal,
            self.cycle or mention.cycle,
            self.is_dated or (happened and (START in mention.claims or SINCE in mention.claims)),
            is_ruled,
        )


@dataclass(slots=True, eq=False)
class Occurrence:
    """The mentions of one real occurrence. It is the node of its first day in the patient's network."""

    known: Known
    mentions: list[Mention] = field(default_factory=list)
    #: How many claims give each first day, and each last day.
    claimed: tuple[dict[Days, int], dict[Days, int]] = field(default_factory=lambda: ({}, {}))
    outcome: Decision = UNDECIDED
    #: What a reviewer has said of it.
    pin: Item | None = None

    @property
    def status(self) -> str:
        """One of STATUSES."""
        return (self.pin and self.pin.status) or (self.outcome.label or self.known.status).lower()

    @property
    def end(self) -> tuple["Occurrence", str]:
        """The node of its last day."""
        return self, "end"


@dataclass(slots=True, eq=False)
class Pair:
    """A mention, and an earlier occurrence as it was known then."""

    mention: Mention
    occurrence: Occurrence
    known: Known
    #: How alike they are, and the name of the occurrence that is closest.
    likeness: str
    name: Name
    #: How many candidates that happened were named more lately, and its place among them by date, from 1.
    recency: int = 0
    nth: int | None = None
    rivals: int = 0
    #: Some other candidate has the mention's day.
    is_outdated: bool = False


class Gathering:
    """A chart's occurrences, filed under the keys by which later mentions find them."""

    def __init__(self) -> None:
        self.occurrences: list[Occurrence] = []
        self._filed: dict[Key, dict[Occurrence, None]] = defaultdict(dict)

    def pairs(self, mention: Mention) -> list[Pair]:
        """The occurrences that a mention may belong to, the likeliest first."""
        found: dict[Occurrence, None] = {}
        if mention.original:
            found[mention.original.occurrence] = None
        if partner := _partner(mention):
            found[partner.occurrence] = None
        keys = [key for key in mention.name.seeks if key in self._filed]
        narrow = [it for key in keys for it in _narrowed(key, mention)]
        for key in (*narrow, *keys):
            for occurrence, _ in zip(reversed(self._filed.get(key, {})), range(_PER_KEY), strict=False):
                found[occurrence] = None
        pairs = [_pair(mention, it) for it in found]
        pairs.sort(key=lambda it: (not _is_copy(it), LIKENESSES.index(it.likeness)))
        del pairs[_MOST:]
        _compare(pairs)
        return pairs

    def join(self, mention: Mention, occurrence: Occurrence | None) -> None:
        """Put a mention into an occurrence, or into a new one."""
        if occurrence is None:
            self.occurrences.append(occurrence := Occurrence(Known(mention, mention)))
        mention.occurrence, occurrence.known = occurrence, occurrence.known.plus(mention)
        occurrence.mentions.append(mention)
        for key in mention.name.filed:
            for filed in (self._filed[it] for it in (key, *_narrowed(key, mention))):
                filed.pop(occurrence, None)
                filed[occurrence] = None


def _narrowed(key: Key, mention: Mention) -> Iterator[Key]:
    """Keys that find an occurrence of the same day or cycle, however many have come since."""
    if mention.days:
        yield key, mention.days
    if mention.cycle:
        yield key, mention.cycle


def _partner(mention: Mention) -> Mention | None:
    """The procedure just before one, with which it may have been done."""
    other, sorts = mention.follows, (OPERATION, PROCEDURE)
    is_close = other and other.sentence == mention.sentence and mention.first - other.last <= _NEAR_DAYS
    return other if other and is_close and mention.name.sort in sorts and other.name.sort in sorts else None


def _pair(mention: Mention, occurrence: Occurrence) -> Pair:
    likes = [(likeness(mention.name, it), it) for it in occurrence.known.names]
    return Pair(mention, occurrence, occurrence.known, *min(likes, key=lambda it: LIKENESSES.index(it[0])))


def _is_copy(pair: Pair) -> bool:
    return pair.mention.original is not None and pair.mention.original.occurrence is pair.occurrence


def _compare(pairs: Sequence[Pair]) -> None:
    close = [it for it in pairs if it.known.status == HAPPENED and LIKENESSES.index(it.likeness) <= 3]
    agreeing = [it for it in close if it.mention.days and dates_are(None, it) in ("same", "within")]
    if len(close) > 1:
        for place, pair in enumerate(sorted(close, key=lambda it: (-it.known.last.page.number, -it.known.last.first))):
            pair.recency = place
        close.sort(key=lambda it: ((it.known.days or (it.known.by or 0,))[0], it.known.first.place))
    for place, pair in enumerate(close, 1):
        pair.nth = place
    for pair in pairs:
        pair.rivals, pair.is_outdated = len(close) - bool(pair.nth), bool(agreeing) and pair not in agreeing


def waves(mentions: Sequence[Mention]) -> list[list[Mention]]:
    """The mentions in groups that can be decided together, since none needs the answer for another of its group."""
    groups: list[list[Mention]] = []
    written: dict[object, int] = {}
    read: dict[object, int] = {}
    for mention in mentions:
        seeks, filed = (*mention.name.seeks, mention.original, _partner(mention)), (*mention.name.filed, mention)
        after = max(written.get(it, -1) for it in seeks) + 1
        level = max(after, *(max(read.get(it, 0), written.get(it, 0)) for it in filed))
        read.update((it, level) for it in mention.name.seeks if read.get(it, 0) < level)
        written.update(dict.fromkeys(filed, level))
        groups += [[]] if level == len(groups) else ()
        groups[level].append(mention)
    return groups


PAIR_FACTS = Vocabulary("mention and entry")
PAIR_FACTS.mount("e", MENTION_FACTS, lambda it: it.mention)
fact = declare(PAIR_FACTS)
DATINGS = ("same", "within", "near", "differ", "later", "own", "entrys", "neither")


@fact("label", values=LIKENESSES)
def alike(_: Any, it: Pair) -> str:
    """The closest of the entry's names: the `same`, one `within` the other, of one `kin`, meant by a `general` name,
    or with one `head`, `word` or `site`."""
    return it.likeness


@fact("flag")
def copy_of_it(_: Any, it: Pair) -> bool:
    """The mention was copied from one of the entry's."""
    return _is_copy(it)


@fact("label", values=("side", "site", "word", "ingredient"))
def clash(_: Any, it: Pair) -> str | None:
    """What tells the two names apart: their `side`, their `site`, some `word` that each has and the other lacks, or
    an `ingredient` of a combined drug that the other lacks."""
    own, names = it.mention.name, it.known.names
    if own.side and (sides := {name.side for name in names} - {None}) and own.side not in sides:
        return "side"
    if own.sites and any(name.sites for name in names) and not any(own.sites & name.sites for name in names):
        return "site"
    if own.sort == DRUG and it.likeness == "within" and ("-" in own.concept) != ("-" in it.name.concept):
        return "ingredient"
    # A plan that has gone by several names is none of what differs from any.
    rivals = [it.name] if it.known.status == HAPPENED else names
    differs = any(own.words - own.sites - name.words and name.words - name.sites - own.words for name in rivals)
    return "word" if differs and not own.general else None


@fact("label", values=DATINGS)
def dates_are(_: Any, it: Pair) -> str:
    """The two seem to begin on the `same` day, one `within` the other's month or year, `near` each other, or `differ`;
    the mention is `later` than a note that had the entry already; only its `own` start or the `entrys` is told."""
    own, other, by = it.mention.days, it.known.days, it.known.by
    if own and other:
        apart = max(own[0] - other[1], other[0] - own[1])
        return "same" if own == other else "within" if apart <= 0 else "near" if apart <= _NEAR_DAYS else "differ"
    if own and by and own[0] > by:
        return "later"
    return (
        "own"
        if START in it.mention.claims and it.mention.claims[START].is_firm
        else "entrys"
        if it.known.is_dated
        else "neither"
    )


@fact("number", feature=False)
def starts_apart(_: Any, it: Pair) -> int | None:
    """The days between the two starts, as they seem to be."""
    return abs(it.mention.days[0] - it.known.days[0]) if it.mention.days and it.known.days else None


@fact("label", values=("same", "differ", "after"))
def ends_are(_: Any, it: Pair) -> str | None:
    """The two seem to end on the `same` day or `differ`, or the mention begins `after` the entry has ended."""
    ended, own = it.known.ended, it.mention.claims.get(END)
    if ended is None:
        return None
    stop = ended.claims[END].days if END in ended.claims else None
    if own and own.days and stop:
        return "same" if own.days[0] - _NEAR_DAYS <= stop[1] and stop[0] - _NEAR_DAYS <= own.days[1] else "differ"
    last = stop[1] if stop else ended.page.day
    return "after" if it.mention.days and last and it.mention.days[0] > last else None


@fact("flag")
def own_time(_: Any, it: Pair) -> bool:
    """The mention begins on a time of its own sentence or heading."""
    claim = it.mention.claims.get(START)
    return claim is not None and claim.source in ("before", "after", "heading")


@fact("flag")
def another_has_its_day(_: Any, it: Pair) -> bool:
    """Some other entry of such a name has the mention's day, and this one has not."""
    return it.is_outdated


@fact("label", values=("same", "differ", "fits", "misfits"))
def numbered(_: Any, it: Pair) -> str | None:
    """The two have the `same` cycle or ordinal, or `differ`; or its ordinal `fits` the entry's place by date."""
    mention, known = it.mention, it.known
    for own, other in ((mention.cycle, known.cycle), (mention.ordinal, known.ordinal)):
        if own and other and min(own, other) > 0:
            return "same" if own == other else "differ"
    if (own := mention.cycle or mention.ordinal) and it.nth:
        return "fits" if it.nth == (own if own > 0 else it.rivals + 1) else "misfits"
    return None


@fact("label", values=SORTS)
def entry_sort(_: Any, it: Pair) -> str:
    """The `sort` of the entry's closest name."""
    return it.name.sort


@fact("label", values=STATUSES)
def entry_status(_: Any, it: Pair) -> str:
    """`happened` if any mention of the entry says so, or else what its last one says."""
    return it.known.status


@fact("flag")
def entry_vague(_: Any, it: Pair) -> bool:
    """The entry has no name yet but a `GeneralName`."""
    return all(name.general for name in it.known.names)


@fact("flag")
def entry_past(_: Any, it: Pair) -> bool:
    """The entry was first told of as past history."""
    return bool(it.known.first.event.historical)


@fact("label", values=("record", "note"))
def entry_stopped(_: Any, it: Pair) -> str | None:
    """Whether the entry was said to stop earlier in the `record`, or in this `note`."""
    ended = it.known.ended
    return None if ended is None else "note" if ended.page is it.mention.page else "record"


@fact("label", values=("phrase", "sentence", "note", "record"))
def last_named(_: Any, it: Pair) -> str:
    """Where the entry's last mention is: in the same `phrase`, `sentence` or `note`, or earlier in the `record`."""
    mention, last = it.mention, it.known.last
    if last.page is not mention.page:
        return "record"
    if last.sentence != mention.sentence:
        return "note"
    return "phrase" if last is mention.follows and mention.first - last.last <= _NEAR_DAYS else "sentence"


@fact("words", feature=False)
def joined_by(_: Any, it: Pair) -> tuple[str, ...]:
    """The tokens between the two, if they are of one phrase."""
    words = it.mention.page.note.tokens.lower
    return tuple(words[it.known.last.last : it.mention.first]) if last_named(_, it) == "phrase" else ("…",)


@fact("number")
def days_unseen(_: Any, it: Pair) -> int | None:
    """The days between the note of the entry's last mention and this one."""
    now, then = it.mention.page.day, it.known.last.page.day
    return now - then if now and then else None


@fact("number")
def named_since(_: Any, it: Pair) -> int:
    """How many other entries of such a name have been mentioned since this one."""
    return it.recency


@fact("number")
def namesakes(_: Any, it: Pair) -> int:
    """How many other entries of such a name have happened."""
    return it.rivals


@fact("words", feature=list)
def pair_patterns(_: Any, it: Pair) -> tuple[str, ...]:
    """The facts above in pairs and threes, for the SVM, which cannot combine them by itself."""
    mention, like, dates = it.mention, it.likeness, dates_are(_, it)
    sort, where = mention.name.sort, it.known.last.page is mention.page
    return (
        *(f"{like} {sort}", f"{like} {sort} {it.name.sort}", f"{like} {clash(_, it)}", f"{like} {where}"),
        *(f"{sort} {dates}", f"{sort} {dates} {where}", f"{sort} {mention.phase}", f"{sort} {it.recency > 0}"),
        *(f"{mention.status} {it.known.status}", f"{mention.status} {it.known.status} {mention.name.is_problem}"),
    )
