"""What the words round a time show: its tense, whether it is old history, and how far it lies from another place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import takewhile

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words

TENSE_CUE = engine_words("TenseCue", "Words that show whether a clause is past or future. A request is future.")
OUTLOOK_CUE = engine_words("OutlookCue", "Further words that show whether a clause of the news is past or future.")
OUTLOOK_LEAD = engine_words("OutlookLead", 'Words after which a cue is a noun or a state: "its plans", "stay shut".')
PLAN_WORD = engine_words("Visit", 'Words for what a plan books, such as "clinic".')
RESULT_VERB = engine_words("ResultVerb", 'Words after a time that make a request before it a noun: "showed".')
APPOINTMENT_WORD = engine_words("Seeing", 'Words that make a day an appointment: "clinic".')
ORDER_LEAD = engine_words("OrderLead", 'Words after which an order opens a clause: "then".')
PAST_ENDING = engine_words("PastEnding", "Endings of verbs in the past tense.")
PLURAL_ENDING = engine_words("PluralEnding", 'Endings of a cue that may be a noun: "plans".')
PARTICIPLE_LEAD = engine_words("ParticipleLead", 'Words after which a past ending shows no past tense: "be removed".')
PERFECT_VERB = engine_words("PerfectVerb", 'Participles after "had" that are no past form by themselves: "been".')
INFINITIVE_LEAD = engine_words("InfinitiveLead", 'Words after which a listed past form shows no tense: "be held".')
CLAUSE_BREAK = engine_words("TimeClauseBreak", "Words that keep a landmark from the date after it: hard or soft.")
SOURCE_LEAD = engine_words("SourceLead", "Words before a date that only tells which thing is meant.")
ASIDE_LEAD = engine_words("AsideLead", 'Words before a time that show it is not when the sentence happens: "since".')
LATER_CUE = engine_words("LaterCue", 'Words that move a story on to a day that it does not name: "eventually".')
SCENE_LEAD = engine_words("SceneLead", 'Words that lead in the time of a whole sentence: "on", "then".')
ELSEWHERE = engine_words("Elsewhere", 'Words for another place of care: "outside", "GP".')
BACKGROUND_CUE = engine_words("BackgroundCue", 'Words that make the rest of a clause old history: "history of".')
BACKGROUND_END = engine_words("BackgroundEnd", 'Main verbs, at which "a man with a history of gout" has ended.')
BACKGROUND_SECTION = engine_words("BackgroundSection", "Sections whose dates are no part of the note's story.")

TENSE_WORDS = (TENSE_CUE, PAST_ENDING, ORDER_LEAD, RESULT_VERB)

PAST, FUTURE, PLUPERFECT = "past", "future", "pluperfect"
_REQUEST, _ORDER, _RESET = "request", "order", "reset"
_NEAR_REQUEST = 3
_SENTENCES_OF_A_PLAN = 2
_FURTHEST_CUE = 30
_FURTHEST_BACKGROUND_CUE = 12
_BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[^\S\r\n]{0,80}[\r\n]")


def sentence_number(note: Note, token: int) -> int:
    """The number of a token's sentence. Past the last token it is that of the last sentence."""
    numbers = note.sentence_of
    return numbers[min(token, len(numbers) - 1)] if numbers else 0


def sentence_at(note: Note, token: int) -> tuple[int, int]:
    """The tokens of a token's sentence."""
    return note.sentences[sentence_number(note, token)] if note.sentences else (0, 0)


def sentences_apart(note: Note, earlier: int, later: int) -> int:
    """How many sentences later one token lies than another."""
    return sentence_number(note, later) - sentence_number(note, max(0, earlier))


def opens_sentence(note: Note, token: int) -> bool:
    """Whether at most two tokens stand between this one and the start of its sentence, or a label before it."""
    before = note.tokens.lower[sentence_at(note, token)[0] : token]
    return len(before) <= 2 or (len(before) <= 7 and ":" in before[-3:] and before[-1] != ":")


def sets_scene(note: Note, token: int) -> bool:
    """Whether a time opens its sentence, and is not merely the date of a short subject: "IV placed 3/11"."""
    start = sentence_at(note, token)[0]
    leads = takewhile(str.isalpha, reversed(note.tokens.lower[max(start, token - 2) : token]))
    bare_subject = any(it not in note.pack.words(SCENE_LEAD) for it in leads)
    return opens_sentence(note, token) and not (bare_subject or _cues(note, start, token))


def is_labelled(note: Note, token: int) -> bool:
    """Whether a token's sentence starts a line with a label, as in "Description: ..."."""
    start = sentence_at(note, token)[0]
    return note.tokens.starts_line(start) and ":" in note.tokens.lower[start : min(token, start + 4)]


def in_one_paragraph(note: Note, earlier: int, later: int) -> bool:
    """Whether neither a blank line nor a heading lies between two tokens."""
    starts = note.derived(_paragraph_starts)
    return bisect_right(starts, earlier) == bisect_right(starts, later)


def next_paragraph(note: Note, token: int) -> int:
    """The first token of the paragraph after a token's, or the last of the note."""
    starts = note.derived(_paragraph_starts)
    place, last = bisect_right(starts, token), max(0, len(note.tokens) - 1)
    return min(starts[place], last) if place < len(starts) else last


def is_among_plans(note: Note, token: int) -> bool:
    """Whether a token lies late in the last paragraph, and, if that is most of the note, at its end or near a plan."""
    last = len(note.tokens) - 1
    if token * 2 <= last or not in_one_paragraph(note, token, last):
        return False
    if not in_one_paragraph(note, last // 3, last) or sentences_apart(note, token, last) <= 1:
        return True
    start = note.sentences[max(0, sentence_number(note, token) - _SENTENCES_OF_A_PLAN)][0]
    planned = any(cue in (FUTURE, _REQUEST) for _, cue in _cues(note, max(start, token - _FURTHEST_CUE), token))
    return planned or any(note.pack.words(PLAN_WORD).find(note.tokens.lower, sentence_at(note, token)[0], token))


def tense_at(note: Note, first: int, last: int) -> str | None:
    """past or future, by the nearest cue before these tokens in their clause, or else the first after them."""
    start, stop = sentence_at(note, first)
    before = _cues(note, max(start, first - _FURTHEST_CUE), first)
    if before and before[-1][1] == _REQUEST and _has_result(note, last, stop):
        return PAST
    object_of_verb = len(before) > 1 and before[-2] == (before[-1][0] - 1, PAST)  # "went home"
    if before and before[-1][1] == _REQUEST and first - before[-1][0] <= _NEAR_REQUEST and not object_of_verb:
        return FUTURE
    # "Review" and "check" are also nouns, so further off they yield to a verb.
    verbs = [cue for _, cue in before if cue != _REQUEST]
    if before and before[-1][1] == _REQUEST and (not verbs or verbs[-1] == _RESET):
        return FUTURE
    later = () if verbs else (cue for _, cue in _cues(note, last, min(stop, last + _FURTHEST_CUE)) if cue != _REQUEST)
    cue = verbs[-1] if verbs else next(iter(later), None)
    return None if cue in (None, _RESET) else FUTURE if cue == FUTURE else PAST


def outlook_at(note: Note, first: int, last: int) -> tuple[str | None, int | None]:
    """past or future, like `tense_at` but with the verbs of the news and no requests; and how far off its cue is."""
    start, stop = sentence_at(note, first)
    start, stop = max(start, first - _FURTHEST_CUE), min(stop, last + _FURTHEST_CUE)
    words, leads = note.tokens.lower, note.pack.words(OUTLOOK_LEAD)
    verbs = (
        (begin, end, cue)
        for begin, end, cue in note.pack.words(OUTLOOK_CUE).find(words, start, stop)
        if not (begin and has_ending(note, end - 1, PLURAL_ENDING) and leads.get(words[begin - 1]) == "noun")
    )
    cues = {end: cue for end, cue in _cues(note, start, stop) if cue != _REQUEST} | dict(_finite(note, verbs))
    cues = {
        end: it for end, it in cues.items() if not (it == PAST and end > 1 and leads.get(words[end - 2]) == "state")
    }
    nearest = max((end for end in cues if end <= first), default=min((end for end in cues if end > last), default=0))
    cue = cues.get(nearest)
    if cue in (None, _RESET):
        return None, None
    return FUTURE if cue == FUTURE else PAST, max(first - nearest, nearest - last - 1)


def has_ending(note: Note, token: int, endings: str) -> bool:
    """Whether a token ends with one of a list's spellings."""
    return note.tokens.lower[token].endswith(tuple(text for text, _ in note.pack.words(endings).entries))


def has_word(note: Note, words: str, first: int, last: int) -> bool:
    """Whether a spelling of a list lies between two places."""
    return any(note.pack.words(words).find(note.tokens.lower, max(0, first), min(last, len(note.tokens))))


def follows(note: Note, token: int, words: str) -> bool:
    """Whether a word of a list stands just before a token."""
    return token > 0 and note.tokens.lower[token - 1] in note.pack.words(words)


def follows_number(note: Note, token: int) -> bool:
    """Whether a number stands just before a token, or before "on" or "at" there."""
    before = note.tokens.lower[max(sentence_at(note, token)[0], token - 2) : token]
    return any(word[0].isdigit() for word in (before[:1] if before[1:] in (["on"], ["at"]) else before[-1:]))


def has_past_verb(note: Note, first: int, last: int) -> bool:
    """Whether a cue for the past tense lies between two places."""
    return any(cue == PAST for _, cue in _cues(note, first, last))


def is_pluperfect(note: Note, token: int) -> bool:
    """Whether the nearest tense cue before a token is such as "had been"."""
    start = max(sentence_at(note, token)[0], token - _FURTHEST_CUE)
    cues = list(note.pack.words(TENSE_CUE).find(note.tokens.lower, start, token))
    return bool(cues) and cues[-1][2] == PLUPERFECT


def has_past_perfect(note: Note, token: int) -> bool:
    """Whether the first verb of a token's sentence is such as "had skipped", and no plain "had a fever"."""
    start, stop = sentence_at(note, token)
    cues = _cues(note, max(start, token - _FURTHEST_CUE), min(stop, token + _FURTHEST_CUE))
    if not cues or cues[0][1] != PLUPERFECT:
        return False
    verb = cues[0][0]
    return verb < stop and (note.tokens.lower[verb] in note.pack.words(PERFECT_VERB) or (verb + 1, PAST) in cues)


def is_background(note: Note, token: int) -> bool:
    """Whether a token lies in a section of old history, or after words such as "history of" in its clause."""
    if note.section_at(token).name in note.pack.words(BACKGROUND_SECTION):
        return True
    low = max(sentence_at(note, token)[0], token - _FURTHEST_BACKGROUND_CUE)
    cues = list(note.pack.words(BACKGROUND_CUE).find(note.tokens.lower, low, token))
    if not cues or any(note.pack.words(BACKGROUND_END).find(note.tokens.lower, cues[-1][1], token)):
        return False
    return parting(note, cues[-1][1], token) != "hard"


def aside_lead(note: Note, token: int) -> str | None:
    """The value in `AsideLead` of the word before a token."""
    lead = note.pack.words(ASIDE_LEAD).get(note.tokens.lower[token - 1]) if token else None
    return None if lead is None else str(lead)


def skips_ahead(note: Note, first: int, last: int) -> bool:
    """Whether a word such as "eventually" lies between two places."""
    return any(note.pack.words(LATER_CUE).find(note.tokens.lower, max(0, first), last))


def stays_elsewhere(note: Note, told: int, token: int) -> bool:
    """Whether a token follows hard on a sentence about another hospital or doctor."""
    if sentences_apart(note, told, token) > 1 or not in_one_paragraph(note, told, token):
        return False
    return any(note.pack.words(ELSEWHERE).find(note.tokens.lower, *sentence_at(note, told)))


def parting(note: Note, first: int, last: int, after_verb: bool = False) -> str:
    """How firmly the words between two places part them: hard, soft, or not at all. A `title` word parts only nouns."""
    found = {str(value) for _, _, value in note.pack.words(CLAUSE_BREAK).find(note.tokens.lower, first, last)}
    return "hard" if "hard" in found or ("title" in found and not after_verb) else "soft" if found else ""


def _has_result(note: Note, token: int, stop: int) -> bool:
    """Whether a result is told from this token on, so that "repeat CT on Monday" was no request."""
    stop = min(stop, token + _NEAR_REQUEST)
    told = any(start == token for start, _, _ in note.pack.words(RESULT_VERB).find(note.tokens.lower, token, stop))
    return told and all(cue != FUTURE for _, cue in _cues(note, token, stop))


def _cues(note: Note, first: int, last: int) -> list[tuple[int, str]]:
    """The end and the kind of each tense cue. A word with a past ending is one, unless it is a participle."""
    words, lists = note.tokens.lower, note.pack.words
    listed = list(lists(TENSE_CUE).find(words, first, last))
    taken = {token for start, end, _ in listed for token in range(start, end)}
    endings, leads = tuple(text for text, _ in lists(PAST_ENDING).entries), lists(PARTICIPLE_LEAD)
    told = (it for it in listed if it[2] != _ORDER or _opens_clause(note, it[0]))
    cues = [(end, _REQUEST if cue == _ORDER else cue) for end, cue in _finite(note, told)]
    for token in range(first, last):
        word = words[token]
        if (
            word.endswith(endings)
            and len(word) > 4
            and token not in taken
            and not (token and words[token - 1] in leads)
        ):
            cues.append((token + 1, PAST))
    return sorted(cues)


def _opens_clause(note: Note, token: int) -> bool:
    lead = note.tokens.lower[token - 1] if token > sentence_at(note, token)[0] else ""
    return not lead.isalnum() or lead in note.pack.words(ORDER_LEAD)


def _finite(note: Note, cues: Iterable[tuple[int, int, object]]) -> list[tuple[int, str]]:
    """The end and the kind of each of these cues, but for a past form that shows no tense, as in "will be held"."""
    words, leads = note.tokens.lower, note.pack.words(INFINITIVE_LEAD)
    return [(end, str(cue)) for start, end, cue in cues if not (cue == PAST and start and words[start - 1] in leads)]


def _paragraph_starts(note: Note) -> list[int]:
    blank = (bisect_left(note.tokens.starts, it.end()) for it in _BLANK_LINE.finditer(note.tokens.text))
    return sorted({*blank, *(section.first for section in note.sections)})
