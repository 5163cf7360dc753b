"""What the words round a time show: its tense, its place in its sentence, and whether it is old history."""

from collections.abc import Iterable
from itertools import takewhile

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words

TENSE_CUE = engine_words("TenseCue", "Words that show whether a clause is past or future. A request is future.")
OUTLOOK_CUE = engine_words("OutlookCue", "Further words that show whether a clause of the news is past or future.")
OUTLOOK_LEAD = engine_words("OutlookLead", 'Words after which a cue is a noun or a state: "its plans", "stay shut".')
RESULT_VERB = engine_words("ResultVerb", 'Words after a time that make a request before it a noun: "showed".')
ORDER_LEAD = engine_words("OrderLead", 'Words after which an order opens a clause: "then".')
PAST_ENDING = engine_words("PastEnding", "Endings of verbs in the past tense.")
PLURAL_ENDING = engine_words("PluralEnding", 'Endings of a cue that may be a noun: "plans".')
PARTICIPLE_LEAD = engine_words("ParticipleLead", 'Words after which a past ending shows no past tense: "be removed".')
INFINITIVE_LEAD = engine_words("InfinitiveLead", 'Words after which a listed past form shows no tense: "be held".')
CLAUSE_BREAK = engine_words("TimeClauseBreak", "Words that keep a landmark from the date after it: hard or soft.")
ASIDE_LEAD = engine_words("AsideLead", 'Words before a time that show it is not when the sentence happens: "since".')
SCENE_LEAD = engine_words("SceneLead", 'Words that lead in the time of a whole sentence: "on", "then".')
BACKGROUND_CUE = engine_words("BackgroundCue", 'Words that make the rest of a clause old history: "history of".')
BACKGROUND_END = engine_words("BackgroundEnd", 'Main verbs, at which "a man with a history of gout" has ended.')
BACKGROUND_SECTION = engine_words("BackgroundSection", "Sections whose dates are no part of the note's story.")

TENSE_WORDS = (TENSE_CUE, PAST_ENDING, ORDER_LEAD, RESULT_VERB)

PAST, FUTURE, PLUPERFECT = "past", "future", "pluperfect"
_REQUEST, _ORDER, _RESET = "request", "order", "reset"
_NEAR_REQUEST, _FURTHEST_CUE, _FURTHEST_BACKGROUND_CUE = 3, 30, 12

#: Whether neither a blank line nor a heading lies between two tokens of a note.
in_one_paragraph = Note.in_one_paragraph


def opens_sentence(note: Note, token: int) -> bool:
    """Whether at most two tokens stand between this one and the start of its sentence, or a label before it."""
    before = note.tokens.lower[note.sentence_at(token)[0] : token]
    return len(before) <= 2 or (len(before) <= 7 and ":" in before[-3:] and before[-1] != ":")


def sets_scene(note: Note, token: int) -> bool:
    """Whether a time opens its sentence, and is not merely the date of a short subject: "IV placed 3/11"."""
    start = note.sentence_at(token)[0]
    leads = takewhile(str.isalpha, reversed(note.tokens.lower[max(start, token - 2) : token]))
    bare_subject = any(it not in note.pack.words(SCENE_LEAD) for it in leads)
    return opens_sentence(note, token) and not (bare_subject or _cues(note, start, token))


def is_among_plans(note: Note, token: int) -> bool:
    """Whether a token lies late in the last paragraph, and, if that is most of the note, at its end."""
    last = len(note.tokens) - 1
    if token * 2 <= last or not note.in_one_paragraph(token, last):
        return False
    return not note.in_one_paragraph(last // 3, last) or note.sentences_apart(token, last) <= 1


def tense_at(note: Note, first: int, last: int) -> str | None:
    """past or future, by the nearest cue before these tokens in their clause, or else the first after them."""
    start, stop = note.sentence_at(first)
    before = _cues(note, max(start, first - _FURTHEST_CUE), first)
    verbs = [cue for _, cue in before if cue != _REQUEST]
    if before and before[-1][1] == _REQUEST:
        if note.pack.words(RESULT_VERB).matches(note.tokens.lower, last, stop):
            return PAST  # "repeat CT on Monday showed"
        # "Review" and "check" are also nouns, so further off they yield to a verb.
        object_of_verb = before[-2:-1] == [(before[-1][0] - 1, PAST)]  # "went home"
        if not verbs or verbs[-1] == _RESET or (first - before[-1][0] <= _NEAR_REQUEST and not object_of_verb):
            return FUTURE
    later = () if verbs else (cue for _, cue in _cues(note, last, min(stop, last + _FURTHEST_CUE)) if cue != _REQUEST)
    cue = verbs[-1] if verbs else next(iter(later), None)
    return None if cue in (None, _RESET) else FUTURE if cue == FUTURE else PAST


def outlook_at(note: Note, first: int, last: int) -> tuple[str | None, int | None]:
    """past or future, like `tense_at` but with the verbs of the news and no requests; and how far off its cue is."""
    start, stop = note.sentence_at(first)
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
    return note.tokens.lower[token].endswith(note.pack.words(endings).texts)


def follows_number(note: Note, token: int) -> bool:
    """Whether a number stands just before a token, or before "on" or "at" there."""
    before = note.tokens.lower[max(note.sentence_at(token)[0], token - 2) : token]
    return any(word[0].isdigit() for word in (before[:1] if before[1:] in (["on"], ["at"]) else before[-1:]))


def has_past_verb(note: Note, first: int, last: int) -> bool:
    """Whether a cue for the past tense lies between two places."""
    return any(cue == PAST for _, cue in _cues(note, first, last))


def is_pluperfect(note: Note, token: int) -> bool:
    """Whether the nearest tense cue before a token is such as "had been"."""
    start = max(note.sentence_at(token)[0], token - _FURTHEST_CUE)
    cues = list(note.pack.words(TENSE_CUE).find(note.tokens.lower, start, token))
    return bool(cues) and cues[-1][2] == PLUPERFECT


def is_background(note: Note, token: int) -> bool:
    """Whether a token lies in a section of old history, or after words such as "history of" in its clause."""
    if note.section_at(token).name in note.pack.words(BACKGROUND_SECTION):
        return True
    low = max(note.sentence_at(token)[0], token - _FURTHEST_BACKGROUND_CUE)
    cues = list(note.pack.words(BACKGROUND_CUE).find(note.tokens.lower, low, token))
    if not cues or note.has_word(BACKGROUND_END, cues[-1][1], token):
        return False
    return parting(note, cues[-1][1], token) != "hard"


def aside_lead(note: Note, token: int) -> str | None:
    """The value in `AsideLead` of the word before a token."""
    lead = note.pack.words(ASIDE_LEAD).get(note.tokens.lower[token - 1]) if token else None
    return None if lead is None else str(lead)


def parting(note: Note, first: int, last: int, after_verb: bool = False) -> str:
    """How firmly the words between two places part them: hard, soft, or not at all. A `title` word parts only nouns."""
    found = {str(value) for _, _, value in note.pack.words(CLAUSE_BREAK).find(note.tokens.lower, first, last)}
    return "hard" if "hard" in found or ("title" in found and not after_verb) else "soft" if found else ""


def _cues(note: Note, first: int, last: int) -> list[tuple[int, str]]:
    """The end and the kind of each tense cue. A word with a past ending is one, unless it is a participle."""
    words, lists = note.tokens.lower, note.pack.words
    listed = list(lists(TENSE_CUE).find(words, first, last))
    told = [it for it in listed if it[2] != _ORDER or _opens_clause(note, it[0])]
    cues = [(end, _REQUEST if cue == _ORDER else cue) for end, cue in _finite(note, told)] if told else []
    endings = lists(PAST_ENDING).texts
    for token in [at for at in range(first, last) if words[at].endswith(endings) and len(words[at]) > 4]:
        if not note.follows_word(PARTICIPLE_LEAD, token) and not any(it[0] <= token < it[1] for it in listed):
            cues.append((token + 1, PAST))
    return sorted(cues)


def _opens_clause(note: Note, token: int) -> bool:
    lead = note.tokens.lower[token - 1] if token > note.sentence_at(token)[0] else ""
    return not lead.isalnum() or lead in note.pack.words(ORDER_LEAD)


def _finite(note: Note, cues: Iterable[tuple[int, int, object]]) -> list[tuple[int, str]]:
    """The end and the kind of each of these cues, but for a past form that shows no tense, as in "will be held"."""
    words, leads = note.tokens.lower, note.pack.words(INFINITIVE_LEAD)
    return [(end, str(cue)) for start, end, cue in cues if not (cue == PAST and start and words[start - 1] in leads)]
