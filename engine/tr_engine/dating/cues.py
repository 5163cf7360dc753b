"""The words that say whether an event begins, goes on or stops where it is mentioned."""

from typing import TYPE_CHECKING

from tr_engine.analysis.note import Note
from tr_engine.dating.sources import Slot
from tr_engine.language.words import engine_words
from tr_engine.mentions.ends import End
from tr_engine.times.context import has_word

if TYPE_CHECKING:
    from tr_engine.pack import Pack

DAY_CUE = engine_words("DayCue", "Words that show how an event stands to the day of its sentence, by kind.")
DAY_BREAK = engine_words("DayBreak", "Words that part an event from a date or a cue: they open a clause or a phrase.")
STOP_PRONOUN = engine_words("StopPronoun", "Words with which a sentence goes on about the last thing named before it.")
RESTART = engine_words("Restart", "Words beside a treatment which show that a new course of it begins.")
DATE_BARRIER = engine_words("DateBarrier", "Words beyond which no date of its sentence is an event's own.")
LOOK_BACK = engine_words("EarlierThanTold", "Words near an event which put it before the place where it is told.")
GIVING_VERB = engine_words("GivingVerb", "Verbs which say that a treatment is given or done, and so begins there.")
RANGE_JOINER = engine_words("CourseJoiner", "What stands between the first and the last day of a course.")

#: The kinds of cue that can end an event.
ENDINGS = ("stop", "until")

# What a cue tells of an event, by the side on which it stands. "A was switched to B" stops A and begins B.
_TELLING_AFTER = {it: it for it in ("onset", "ongoing", *ENDINGS)} | {"switch": "stop"}
_TELLING_BEFORE = {it: it for it in ("onset", "ongoing", "stop", "history", "finding")} | {"switch": "onset"}
_NEAR = 5
_JOINING = 3
_FAR = 40
_MENTIONS_AHEAD = 8


def kinds(pack: "Pack") -> list[str]:
    """The kinds of cue that a pack has."""
    return list(map(str, pack.words(DAY_CUE).values))


def _cue_at(note: Note) -> list[str | None]:
    found: list[str | None] = [None] * len(note.tokens)
    for first, _, kind in note.pack.words(DAY_CUE).find(note.tokens.lower, 0, len(found)):
        found[first] = str(kind)
    return found


def between(note: Note, first: int, last: int) -> tuple[str, ...]:
    """The kinds of the cues that begin in a range of tokens."""
    return tuple(dict.fromkeys(filter(None, note.derived(_cue_at)[first : min(last, first + _FAR)])))


def clause_breaks(note: Note, first: int, last: int) -> int:
    """How many words in a range of tokens could open a clause."""
    return list(map(note.pack.words(DAY_BREAK).get, note.tokens.lower[first : min(last, first + _FAR)])).count("clause")


def phase(note: Note, slot: Slot) -> str | None:
    """What the cue just after or just before an event tells of it, or else the verb whose argument it is."""
    known = note.derived(_phases)
    if slot not in known:
        known[slot] = _beside(note, slot) or _governing(note, slot) or _left_unsaid(note, slot)
    return known[slot]


def is_barred(note: Note, first: int, last: int) -> bool:
    """Whether a word in a range of tokens keeps the date after it from the event before it."""
    return any(note.pack.words(DATE_BARRIER).find(note.tokens.lower, first, min(last, first + _FAR)))


def looks_back(note: Note, slot: Slot) -> bool:
    """Whether words in or around it put it before the place at which it is told."""
    start, stop = note.sentences[slot.end.sentence]
    first, last = max(start, slot.first - _NEAR), min(stop, slot.last + 2 * _NEAR)
    return has_word(note, LOOK_BACK, first, last)


def is_given(note: Note, slot: Slot) -> bool:
    """Whether its verb tells of a treatment's being given or done."""
    return slot.end.verb is not None and note.parse.lower[slot.end.verb] in note.pack.words(GIVING_VERB)


def is_restarted(note: Note, slot: Slot) -> bool:
    """Whether it is a treatment that begins again here."""
    if slot.event.type != "TREATMENT" or phase(note, slot) != "onset":
        return False
    start, stop = note.sentences[slot.end.sentence]
    first, last = max(start, slot.first - _NEAR), min(stop, slot.last + _NEAR)
    return has_word(note, RESTART, first, last)


def stop_time(note: Note, slot: Slot) -> End | None:
    """The date that follows a stop word, or closes a range, before anything else is named that could stop."""
    scene, words, one_day_types = slot.scene, note.tokens.lower, note.pack.settings.one_day_types
    stop, previous = note.sentences[slot.end.sentence][1], None
    if stop < len(words) and words[stop] in note.pack.words(STOP_PRONOUN):
        stop = note.sentences[slot.end.sentence + 1][1]
    told_from = slot.last
    for end in scene.ends[slot.end.index + 1 : slot.end.index + _MENTIONS_AHEAD]:
        if end.first >= stop:
            break
        if end.mention.type == slot.event.type == "TREATMENT" and _follows_switch(note, told_from, end):
            continue
        if not (end.is_time or end.mention.type in one_day_types):
            break
        if not end.is_time:
            if not set(between(note, end.first, end.last)) & {"onset", "ongoing", "switch", *ENDINGS}:
                break
        elif scene.day_of(end):
            joiner = " ".join(words[told_from : min(end.first, told_from + 2)]) if previous else ""
            told = between(note, told_from, end.first)
            if joiner in note.pack.words(RANGE_JOINER) or (told and told[-1] in (*ENDINGS, "switch")):
                return end
            previous, told_from = end, end.last
    return None


def _follows_switch(note: Note, first: int, treatment: End) -> bool:
    """In "changed to cefazolin on 3/4" the date of the new drug is also the last day of the old one."""
    return between(note, max(first, treatment.first - _NEAR), treatment.first)[-1:] == ("switch",)


def _phases(_: Note) -> dict[Slot, str | None]:
    return {}


def _beside(note: Note, slot: Slot) -> str | None:
    cue_at, words, breaks = note.derived(_cue_at), note.tokens.lower, note.pack.words(DAY_BREAK)
    start, stop = note.sentences[slot.end.sentence]
    forwards = range(slot.last, min(stop, slot.last + _NEAR))
    backwards = range(slot.first - 1, max(start, slot.first - _NEAR) - 1, -1)
    for tokens, telling in ((forwards, _TELLING_AFTER), (backwards, _TELLING_BEFORE)):
        for token in tokens:
            if words[token] in breaks:
                break
            if told := telling.get(cue_at[token] or ""):
                word = note.parse.covering(note.tokens.starts[token], note.tokens.ends[token]).start
                if tokens is forwards and (_acts_on_another(note, slot, word) or _describes_another(note, word)):
                    break
                return told
    return None


def _governing(note: Note, slot: Slot) -> str | None:
    parse, verb = note.parse, slot.end.verb
    role = parse.dep[slot.end.conjunct]
    if (
        verb is None
        or role not in ("obj", "nsubj", "nsubj:pass")
        or (role != "obj" and _acts_on_another(note, slot, verb))
    ):
        return None
    return _TELLING_BEFORE.get(str(note.pack.words(DAY_CUE).get(parse.lower[verb])))


def _left_unsaid(note: Note, slot: Slot) -> str | None:
    """In "the drain was removed on 3/4 and the catheter on 3/5" the second clause borrows the verb of the first."""
    peers, place = slot.end.peers, slot.end.place
    if not (2 <= place < len(peers) - 1 and peers[place - 1].is_time and peers[place + 1].is_time):
        return None
    is_bare = slot.first - peers[place - 1].last <= _JOINING and peers[place + 1].first - slot.last <= 1
    like = next(
        (it for it in reversed(peers[max(0, place - _NEAR) : place]) if it.mention.type == slot.event.type), None
    )
    if not (is_bare and like) or not clause_breaks(note, peers[place - 1].last, slot.first):
        return None
    words = note.parse.covering(peers[place - 1].mention.end, slot.event.start)
    if any(note.parse.pos[word] not in ("CCONJ", "PUNCT", "DET", "PRON") for word in words):
        return None
    return "stop" if between(note, like.last, peers[place - 1].first) == ("stop",) else None


def _acts_on_another(note: Note, slot: Slot, word: int) -> bool:
    """In "three clips stopped the bleeding" it is not the clips that stop."""
    parse = note.parse
    if word >= len(parse) or parse.child(word, "aux:pass") is not None:
        return False
    # The parser often takes the date of "heparin stopped 3/9" for an object.
    return (thing := parse.child(word, "obj")) is not None and not slot.scene.is_in_time(parse.start[thing])


def _describes_another(note: Note, word: int) -> bool:
    """In "a man with gout had sudden pain" it is not the gout that is sudden."""
    parse = note.parse
    return word < len(parse) and parse.dep[word] == "amod" and parse.tag[word] == "JJ" and parse.head[word] > word
