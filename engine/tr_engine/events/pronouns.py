"""The relative of whom a sentence tells, by name or as "he" or "she"."""

from bisect import bisect_right
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.events.grammar import GRAMMAR, grammar_roles
from tr_engine.language.words import engine_words

RELATIVE_SEX = engine_words("RelativeBySex", "Relatives, under the pronoun that stands for each.")
PATIENT_SEX = engine_words("PatientBySex", "Words that tell a patient's sex, under the pronoun that goes with each.")
RELATIVE = engine_words("Relative", "People other than the patient.")
LISTS = (RELATIVE, RELATIVE_SEX, PATIENT_SEX, GRAMMAR)

FITS = ("other_sex", "aged", "subject")

_SENTENCES_BACK = 4
_REACH = 40
_OWNER_REACH = 4


class Antecedent(NamedTuple):
    """How a relative fits a pronoun, and the tokens that follow the relative in their sentence."""

    fit: str
    told: tuple[str, ...]


def since_relative(note: Note, token: int) -> tuple[str, ...]:
    """The tokens between the last relative that the sentence names and this token."""
    ends = note.derived(_relative_ends)
    place = bisect_right(ends, token)
    if (
        not place
        or token - ends[place - 1] > _REACH
        or note.sentence_of[ends[place - 1] - 1] != note.sentence_of[token]
    ):
        return ()
    return tuple(note.tokens.lower[ends[place - 1] : token])


def _relative_ends(note: Note) -> list[int]:
    return [last for _, last, _ in note.pack.words(RELATIVE).find(note.tokens.lower, 0, len(note.tokens))]


def antecedent(note: Note, pronoun: str, sentence: int) -> Antecedent | None:
    """The relative of the sentence before, or of the one before a run of sentences that open with this pronoun."""
    lower, relatives = note.tokens.lower, note.pack.words(RELATIVE_SEX)
    section = note.section_at(note.sentences[sentence][0])
    for start, stop in reversed(note.sentences[max(0, sentence - _SENTENCES_BACK) : sentence]):
        stop = min(stop, start + _REACH)
        named = [at for at in range(max(start, section.first), stop) if relatives.get(lower[at]) == pronoun]
        if named:
            fit = _fit(note, pronoun, start, named[-1], stop)
            return Antecedent(fit, tuple(lower[named[-1] + 1 : stop])) if fit else None
        if lower[start] != pronoun:
            break
    return None


def _fit(note: Note, pronoun: str, start: int, relative: int, stop: int) -> str | None:
    lower, sexes = note.tokens.lower, note.pack.words(PATIENT_SEX)
    owners = map(sexes.get, reversed(lower[max(start, relative - _OWNER_REACH) : relative]))
    if (next(filter(None, owners), None) or note.derived(_patient_pronoun)) not in (None, pronoun):
        return "other_sex"
    parse = note.parse
    word = parse.covering(note.tokens.starts[relative], note.tokens.ends[relative]).start
    if word >= len(parse) or parse.dep[word] not in ("nsubj", "nsubj:pass"):
        return None
    is_equated = note.derived(grammar_roles)[word + 1 : word + 2] == ["copula"]
    aged = is_equated and relative + 2 < stop and lower[relative + 2].isdigit()
    return "aged" if aged else "subject"


def _patient_pronoun(note: Note) -> str | None:
    """The pronoun that goes with the first word to tell anyone's sex."""
    sex = next(filter(None, map(note.pack.words(PATIENT_SEX).get, note.tokens.lower)), None)
    return None if sex is None else str(sex)
