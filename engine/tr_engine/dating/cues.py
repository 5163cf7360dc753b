"""The words that say whether an event begins, goes on or stops where it is mentioned."""

from tr_engine.analysis.note import Note
from tr_engine.dating.outline import before, within
from tr_engine.dating.steps import EventStep, Step, TimeStep
from tr_engine.language.words import engine_words

DAY_CUE = engine_words("DayCue", "Words that show how an event stands to the day of its sentence, by kind.")
DAY_BREAK = engine_words("DayBreak", "Words that part an event from a date or a cue: they open a clause or a phrase.")
STOP_PRONOUN = engine_words("StopPronoun", "Words with which a sentence goes on about the last thing named before it.")
MOVING_ON = engine_words("MovingOn", "Words that show how a sentence stands to the day of the one before it, by kind.")
RANGE_JOINER = engine_words("CourseJoiner", "What stands between the first and the last day of a course.")

# What a cue tells of an event, by the side on which it stands. "A was switched to B" stops A and begins B.
_TELLING_AFTER = {it: it for it in ("onset", "ongoing", "stop", "until")} | {"switch": "stop"}
_TELLING_BEFORE = {it: it for it in ("onset", "ongoing", "stop", "history", "finding")} | {"switch": "onset"}
_NEAR = 5
_FAR = 40


def _kinds_at(note: Note, words: str) -> list[str | None]:
    found: list[str | None] = [None] * len(note.tokens)
    for first, _, kind in note.pack.words(words).find(note.tokens.lower, 0, len(found)):
        found[first] = None if kind == "none" else str(kind)
    return found


def _cue_at(note: Note) -> list[str | None]:
    return _kinds_at(note, DAY_CUE)


def between(note: Note, first: int, last: int) -> tuple[str, ...]:
    """The kinds of the cues that begin in a range of tokens."""
    return tuple(dict.fromkeys(filter(None, note.derived(_cue_at)[first : min(last, first + _FAR)])))


def _moving_at(note: Note) -> list[str | None]:
    return _kinds_at(note, MOVING_ON)


def moving_on(note: Note, step: Step, *, since_earlier: bool = False) -> frozenset[str]:
    """The kinds of `MovingOn` word from the start of a step's sentence, or from the event before, to just after it."""
    start, stop = note.sentences[step.sentence]
    if since_earlier and isinstance(step, EventStep) and step.earlier:
        start = min(start, step.earlier.last)
    return frozenset(
        filter(None, note.derived(_moving_at)[max(start, step.first - _FAR) : min(stop, step.last + _NEAR)])
    )


def clause_breaks(note: Note, first: int, last: int) -> int:
    """How many words in a range of tokens could open a clause."""
    return list(map(note.pack.words(DAY_BREAK).get, note.tokens.lower[first : min(last, first + _FAR)])).count("clause")


def phase(note: Note, step: EventStep) -> str | None:
    """What the cue just after or just before an event tells of it, or else the verb whose argument it is."""
    return _beside(note, step) or _governing(note, step)


def is_in_time(step: EventStep, token: int) -> bool:
    """Whether a token of the step's note is part of a time."""
    time = before(step.outline.times, token + 1)
    return time is not None and token < time.last


def follows_switch(note: Note, step: EventStep) -> bool:
    """Whether it is the new treatment in words such as "changed to cefazolin"."""
    return between(note, max(note.sentences[step.sentence][0], step.first - _NEAR), step.first)[-1:] == ("switch",)


def stop_time(note: Note, step: EventStep) -> TimeStep | None:
    """The first date after an event that follows a stop word or closes a range. "It was stopped" may go on with it."""
    words, stop = note.tokens.lower, note.sentences[step.sentence][1]
    if stop < len(words) and words[stop] in note.pack.words(STOP_PRONOUN):
        stop = note.sentences[step.sentence + 1][1]
    told_from = step.last
    for time in within(step.outline.points, step.last, min(stop, step.last + _FAR)):
        joiner = " ".join(words[told_from : time.first]) if told_from > step.last else ""
        cue = between(note, told_from, time.first)[-1:]
        if joiner in note.pack.words(RANGE_JOINER) or cue in (("stop",), ("until",), ("switch",)):
            return time
        told_from = time.last
    return None


def _beside(note: Note, step: EventStep) -> str | None:
    cue_at, words, breaks = note.derived(_cue_at), note.tokens.lower, note.pack.words(DAY_BREAK)
    start, stop = note.sentences[step.end.sentence]
    forwards = range(step.last, min(stop, step.last + _NEAR))
    backwards = range(step.first - 1, max(start, step.first - _NEAR) - 1, -1)
    for tokens, telling in ((forwards, _TELLING_AFTER), (backwards, _TELLING_BEFORE)):
        for token in tokens:
            if words[token] in breaks:
                break
            if told := telling.get(cue_at[token] or ""):
                word = note.parse.covering(note.tokens.starts[token], note.tokens.ends[token]).start
                if tokens is forwards and _acts_on_another(note, step, word):
                    break
                return told
    return None


def _governing(note: Note, step: EventStep) -> str | None:
    parse, verb = note.parse, step.end.verb
    role = parse.dep[step.end.conjunct]
    is_subject = role in ("nsubj", "nsubj:pass") and verb is not None and not _acts_on_another(note, step, verb)
    if verb is None or not (is_subject or role == "obj"):
        return None
    return _TELLING_BEFORE.get(str(note.pack.words(DAY_CUE).get(parse.lower[verb])))


def _acts_on_another(note: Note, step: EventStep, word: int) -> bool:
    """In "clips stopped the bleeding" the clips do not stop, nor in "with gout had sudden pain" is gout sudden."""
    parse = note.parse
    if word >= len(parse) or parse.child(word, "aux:pass") is not None:
        return False
    if (thing := parse.child(word, "obj")) is None:
        return parse.dep[word] == "amod" and parse.tag[word] == "JJ" and parse.head[word] > word
    # The parser often takes the date of "heparin stopped 3/9" for an object.
    return not is_in_time(step, note.tokens.covering(parse.start[thing], parse.end[thing])[0])
