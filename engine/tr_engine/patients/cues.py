"""The words around a mention that say whether it begins, goes on or stops there."""

from tr_engine.language.words import engine_words
from tr_engine.pack import Pack
from tr_engine.patients.pages import Mention, Page

CUE = engine_words("RecordCue", "Words that tell how a mention stands to the times near it, by kind.")
INNER_CUE = engine_words("InnerCue", 'Words within a mention that make it a start or a stop, such as "extubated".')
ORDINAL = engine_words("Nth", "Words that say which of its kind a mention is. The last is -1.")
CYCLE = engine_words("CycleWord", "Words that number a cycle of treatment.")
LISTS = (CUE, INNER_CUE, ORDINAL, CYCLE)

START, STOP, SWITCH, SWAP, CHANGE = "start", "stop", "switch", "swap", "change"
#: The cues that tell of a mention's course.
PHASES = (START, STOP, "until", "since", "done", "found", "onset", "ongoing", CHANGE, "plan", "cancel", "past", "order")
#: The marks of what is no cue.
PROBLEM, TEST, TREATMENT, TIME, LENGTH = "problem", "test", "treatment", "time", "length"
RIVALS = (PROBLEM, TEST, TREATMENT)
COMMA, JOIN, BREAK, REASON = "comma", "join", "break", "reason"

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
    page.marks = marks = [None] * len(words)
    for first, _, kind in pack.words(CUE).find(words, 0, len(words)):
        marks[first] = None if kind == "none" else str(kind)
    for moment in page.moments:
        if moment.time:
            marks[moment.first : moment.last] = [None] * (moment.last - moment.first)
        marks[moment.first] = marks[moment.first] or (TIME if moment.is_point else LENGTH)
    for mention in page.mentions:
        kind = str(mention.event.type).lower()
        if kind in RIVALS:
            marks[mention.first : mention.last] = [kind, *[None] * (mention.last - mention.first - 1)]
    inner, ordinals, cycles = pack.words(INNER_CUE), pack.words(ORDINAL), pack.words(CYCLE)
    for mention in page.mentions:
        start, stop = page.note.sentences[mention.sentence]
        first, last = mention.first, mention.last
        mention.lead = _cue(mention, range(first - 1, max(start, first - _REACH) - 1, -1))
        mention.trail = _cue(mention, range(last, min(stop, last + _REACH)))
        within = next(filter(None, map(inner.get, words[first:last])), None)
        decisive = mention.trail if mention.trail in (START, STOP) and mention.lead not in (START, STOP) else None
        mention.phase = str(within) if within else decisive or mention.lead or mention.trail
        mention.around = page.between(max(start, first - 2 * _REACH), min(stop, last + 2 * _REACH))
        ordinal = next(filter(None, map(ordinals.get, words[max(start, first - 2) : first + 1])), None)
        mention.ordinal = int(ordinal) if ordinal else None
        for at in range(max(start, first - _NEAR), min(stop, last + _CYCLE_REACH)):
            if words[at] in cycles:
                after = [it for it in words[at + 1 : min(stop, at + 3)] if it != "#"][:1]
                number = after[0] if after and after[0].isdecimal() and len(after[0]) < 3 else None
                if number := number or (at > start and ordinals.get(words[at - 1])):
                    mention.cycle = int(number)
                    break


def told_by(page: Page, token: int, is_after: bool) -> str | None:
    """What the cue at a token tells of a mention on one side. "A was changed to B" stops A and starts B."""
    kind = page.marks[token]
    if kind == SWITCH:
        return CHANGE if TREATMENT not in page.marks[token : token + _NEAR + 2] else STOP if is_after else START
    return (START if is_after else STOP) if kind == SWAP else kind if kind in _TELLING else None


def _cue(mention: Mention, tokens: range) -> str | None:
    """The first cue that is reached across nothing but times and the other items of a list."""
    marks, own, is_after = mention.page.marks, str(mention.event.type).lower(), tokens.step > 0
    joiner = None
    for token in tokens:
        kind = marks[token]
        if kind is None:
            continue
        if kind in _TELLING:
            # In "heparin and started warfarin" the cue is that of what follows it.
            is_anothers = joiner == JOIN or not is_after or own in marks[token + 1 : token + _NEAR]
            return None if joiner and is_anothers else told_by(mention.page, token, is_after)
        if kind in (COMMA, JOIN):
            joiner = kind
        elif kind == own and (joiner or abs(token - tokens.start) < _NEAR):
            joiner = None
        elif kind == BREAK or (not is_after and kind in (REASON, *RIVALS)) or (kind in RIVALS and kind != PROBLEM):
            return None
    return None
