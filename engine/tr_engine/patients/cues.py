"""The words around a mention that say whether it begins, goes on or stops there."""

from itertools import pairwise

from tr_engine.cascade.pack import Pack
from tr_engine.language.words import engine_words
from tr_engine.patients.names import DRUG, ONE_DAY
from tr_engine.patients.pages import Mention, Page

CUE = engine_words("RecordCue", "Words that tell how a mention stands to the times near it, by kind.")
INNER_CUE = engine_words("InnerCue", 'Words within a mention that make it a start or a stop, such as "extubated".')
ORDINAL = engine_words("Nth", "Words that say which of its kind a mention is. The last is -1.")
CYCLE = engine_words("CycleWord", "Words that number a cycle of treatment.")
TRAILING_CUE = engine_words("TrailingCue", 'Those of `RecordCue` that tell only of a mention before them: "came out".')
LISTS = (CUE, TRAILING_CUE, INNER_CUE, ORDINAL, CYCLE)

START, STOP, SWITCH, SWAP, CHANGE = "start", "stop", "switch", "swap", "change"
#: The cues that tell of a mention's course.
PHASES = (START, STOP, "until", "since", "done", "found", "onset", "ongoing", CHANGE, "plan", "cancel", "past", "order")
#: The marks of what is no cue.
PROBLEM, TEST, TREATMENT, TIME, LENGTH = "problem", "test", "treatment", "time", "length"
#: An admission, a discharge or the like.
STEP = "step"
RIVALS = (PROBLEM, TEST, TREATMENT, STEP)
COMMA, JOIN, BREAK, REASON, OPEN, CLOSE, AGAIN = "comma", "join", "break", "reason", "open", "close", "again"
TOWARD = "toward"

#: "Her first Humira" is a start, and "her last dialysis" a stop.
_ENDS = {1: START, -1: STOP}
_REACH = 14
_NEAR = 4
_CYCLE_REACH = 6
_TELLING = frozenset((*PHASES, SWITCH, SWAP))


def kinds(pack: Pack) -> list[str]:
    """Every mark that a token can have."""
    return list(dict.fromkeys([*map(str, pack.words(CUE).values), *RIVALS, TIME, LENGTH, *PHASES]))


def mark(page: Page, pack: Pack) -> None:
    """Fill in a page's marks, and what they tell of each mention."""
    words = page.note.tokens.lower
    marks: list[str | None] = [None] * len(words)
    page.marks = marks
    phrases = {}
    for first, last, kind in pack.words(CUE).find(words, 0, len(words)):
        marks[first] = None if kind == "none" else str(kind)
        phrases[last] = first if kind in _TELLING else None
    # The tagger takes some cues for events, such as "first dose".
    page.mentions = [
        it for it in page.mentions if it.name.kin or ((it.name.words or it.name.general) and not _is_cue(it, phrases))
    ]
    page.links = {it.first for it in page.moments if it.is_linked}
    for mention, following in pairwise(page.mentions):
        following.follows = mention
    for moment in page.moments:
        if moment.time:
            marks[moment.first : moment.last] = [None] * (moment.last - moment.first)
        before = page.between(max(page.note.sentences[moment.sentence][0], moment.first - _REACH), moment.first)
        moment.is_aside = OPEN in without_asides(before)
        marks[moment.first] = marks[moment.first] or (TIME if moment.is_point else LENGTH)
    in_times = {at for it in page.moments for at in range(it.first + 1, it.last)}
    inner, ordinals = pack.words(INNER_CUE), pack.words(ORDINAL)
    for mention in page.mentions:
        first, last, kind = mention.first, mention.last, str(mention.event.type).lower()
        # An event's span may take in its cue, as "Repeat CT" and "Discontinue heparin" do.
        opener = marks[first] if last - first > 1 and marks[first] in (START, STOP, AGAIN) else None
        mention.is_repeat = AGAIN in (opener, *marks[max(0, first - 2) : first])
        within = next(filter(None, map(inner.get, words[first:last])), None)
        mention.phase = str(within) if within else None if opener == AGAIN else opener
        kind = STEP if mention.name.sort == STEP and mention.name.kin and not marks[first] else kind
        if kind in RIVALS and first not in in_times:
            marks[first:last] = [kind, *[None] * (last - first - 1)]
    _mark_swaps(page)
    for mention in page.mentions:
        start, stop = page.note.sentences[mention.sentence]
        first, last = mention.first, mention.last
        ordinal = next(filter(None, map(ordinals.get, words[max(start, first - 2) : first + 1])), None)
        mention.ordinal = int(ordinal) if ordinal else None
        mention.cycle = cycle_in(page, pack, max(start, first - _NEAR), min(stop, last + _CYCLE_REACH))
        mention.lead = _cue(mention, range(first - 1, max(start, first - _REACH) - 1, -1))
        mention.trail = _cue(mention, range(last, min(stop, last + _REACH)))
        decisive = mention.trail if mention.trail in (START, STOP) and mention.lead not in (START, STOP) else None
        mention.phase = mention.phase or decisive or mention.lead or mention.trail
        if (
            mention.ordinal in _ENDS
            and mention.name.sort not in ONE_DAY
            and not (mention.name.is_problem or mention.cycle)
        ):
            mention.phase = mention.phase if mention.phase in _ENDS.values() else _ENDS[mention.ordinal]
        mention.phase = mention.phase or _left_unsaid(mention)
        mention.around = page.between(max(start, first - 2 * _REACH), min(stop, last + 2 * _REACH))


def _mark_swaps(page: Page) -> None:
    """Read "change A to B" as "switch from A to B"."""
    for old, new in pairwise(page.mentions):
        first = max(0, old.first - 2)
        way = page.between(first, new.first + 1) if old.sentence == new.sentence else ()
        if way == (CHANGE, TREATMENT, TOWARD, TREATMENT) and new.first - old.last <= _NEAR:
            page.marks[page.marks.index(CHANGE, first)] = SWAP


def _is_cue(mention: Mention, phrases: dict[int, int | None]) -> bool:
    first = phrases.get(mention.last)
    return (
        first is not None and first <= mention.first + 1 and not mention.name.is_problem and mention.name.sort != DRUG
    )


def _left_unsaid(mention: Mention) -> str | None:
    """In "the drain was removed on 3/4 and the catheter on 3/5" the second clause borrows the cue of the first."""
    page, other = mention.page, mention.follows
    if other and other.sentence == mention.sentence and other.event.type == mention.event.type:
        way = page.between(other.last, mention.first)
        if TIME in way and way[-1] in (JOIN, COMMA) and page.between(mention.last, mention.last + _NEAR)[:1] == (TIME,):
            return other.phase
    return None


def cycle_in(page: Page, pack: Pack, first: int, last: int) -> int | None:
    """The number of the first cycle of treatment that some tokens name."""
    words, cycles = page.note.tokens.lower, pack.words(CYCLE)
    for at in (it for it in range(first, last) if words[it] in cycles):
        after = next((it for it in words[at + 1 : at + 3] if it != "#"), "")
        if number := after if after.isdecimal() and len(after) < 3 else at and pack.words(ORDINAL).get(words[at - 1]):
            return int(number)
    return None


def without_asides(marks: tuple[str, ...]) -> tuple[str, ...]:
    """Some marks, without those that lie in a pair of brackets."""
    while OPEN in marks and CLOSE in marks[(first := marks.index(OPEN)) :]:
        marks = marks[:first] + marks[marks.index(CLOSE, first) + 1 :]
    return marks


def told_by(page: Page, token: int, is_after: bool) -> str | None:
    """What the cue at a token tells of a mention on one side. "A was changed to B" stops A and starts B."""
    kind, words = page.marks[token], page.note.tokens.lower
    if kind == STOP and not is_after and page.note.pack.words(TRAILING_CUE).matches(words, token, len(words)):
        return None
    if kind == SWITCH:
        return CHANGE if TREATMENT not in page.marks[token : token + _NEAR + 2] else STOP if is_after else START
    return (START if is_after else STOP) if kind == SWAP else kind if kind in _TELLING else None


def _ends_item(mention: Mention, comma: int) -> bool:
    """Whether a comma directly follows one of the last few mentions, as in a list."""
    other = mention.follows
    while other and other.first > comma:
        other = other.follows
    return other is not None and other.last == comma


def _cue(mention: Mention, tokens: range) -> str | None:
    """The first cue that is reached across nothing but times and the other items of a list."""
    marks, own, is_after = mention.page.marks, str(mention.event.type).lower(), tokens.step > 0
    joiner, depth, is_timed = None, 0, False
    inward, outward = (OPEN, CLOSE) if is_after else (CLOSE, OPEN)
    for token in tokens:
        kind = marks[token]
        if kind is None or (depth := depth + (kind == inward) - (kind == outward)) > 0:
            continue
        if kind in _TELLING:
            # In "heparin and started warfarin" the cue is that of what follows it.
            is_anothers = joiner == JOIN or not is_after or own in marks[token + 1 : token + _NEAR]
            return None if joiner and is_anothers else told_by(mention.page, token, is_after)
        if kind in (COMMA, JOIN):
            if is_timed or (kind == COMMA and not is_after and not _ends_item(mention, token)):
                return None
            joiner = kind
        elif kind == TIME:
            # A list does not run on past a time, as in "heparin on 3/4, stopped on 3/9".
            if not is_after and (joiner or token in mention.page.links):
                return None
            is_timed = is_after
        elif kind == TOWARD and token >= mention.first - 2 and SWAP in marks[max(0, token - _REACH) : token]:
            return START  # "switched from heparin to apixaban"
        elif kind == own and (joiner or abs(token - tokens.start) < _NEAR):
            joiner = None
        elif kind == BREAK or (not is_after and kind in (REASON, PROBLEM)) or kind in (TEST, TREATMENT):
            return None
    return None
