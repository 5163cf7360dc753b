"""Whether a full stop ends a sentence or only an abbreviation."""

import re
from typing import TYPE_CHECKING

from tr_engine.language.tokens import Tokens
from tr_engine.language.words import engine_words

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

ABBREVIATION = engine_words("Abbreviation", "Words written with a full stop, by when that stop also ends a sentence.")
OPENER = engine_words("SentenceOpener", "Usual first words of a sentence, by whether they are one in capitals too.")
CAPITALISED = engine_words("AlwaysCapitalised", "Words whose capital letter is no sign of a new sentence.")

_LONGEST_DOTTED = 12
_OPENING_PHRASE = 8
_ADDRESS = re.compile(r"[\w.-]{0,40}(?:@\w|\.(?:com|org|net|edu|gov|uk)\b)", re.IGNORECASE)


class Stops:
    """Judges the full stops of one text."""

    def __init__(self, tokens: Tokens, pack: "Pack") -> None:
        self.tokens = tokens
        self.abbreviations = pack.words(ABBREVIATION)
        self.openers = pack.words(OPENER)
        self.capitalised = pack.words(CAPITALISED)

    def abbreviation(self, stop: int) -> str | None:
        """The kind of abbreviation that the full stop at this token closes, if any."""
        lower, gaps = self.tokens.lower, self.tokens.gaps
        word = lower[stop - 1]
        if not word.isalpha():
            return None
        first = stop - 1
        while first >= 2 and lower[first - 1] == "." and not gaps[first] and stop - first < _LONGEST_DOTTED:
            if not lower[first - 2].isalpha() or len(lower[first - 2]) > 2:
                break
            first -= 2
        if first < stop - 1:
            return str(self.abbreviations.get("".join(lower[first:stop])) or "closing")
        if kind := self.abbreviations.get(word):
            return str(kind)
        if len(word) > 1 or lower[stop - 2] in ("/", "'", "°", "º"):
            return None
        return "closing" if lower[stop - 2][0].isdigit() else "leading"

    def opens(self, index: int) -> bool:
        """Whether this token is a usual first word of a sentence, and not in lower case."""
        return self.tokens.lower[index] in self.openers and self.tokens.text[self.tokens.starts[index]].isupper()

    def is_title_case(self, index: int) -> bool:
        """Whether this token has a capital that it would lack in mid-sentence."""
        return self.tokens.written(index, index + 1).istitle() and self.tokens.lower[index] not in self.capitalised

    def ends_sentence(self, first: int, stop: int, following: int) -> bool:
        """Whether the full stop at `stop` ends the sentence that began at `first`, so that `following` starts one."""
        lower, gaps = self.tokens.lower, self.tokens.gaps
        if not gaps[following] and following == stop + 1:
            return self._lacks_space(stop)
        kind = self.abbreviation(stop)
        if kind is None:
            return lower[following] not in (";", ":", ",")
        if kind == "title":
            return False
        if kind == "numbered":
            return lower[following][0].isalpha()
        if len(lower[following]) > 1 and self.tokens.written(following, following + 1).isupper():
            return self._ends_in_capitals(first, stop, following, kind)
        # In capitals among small letters it is another word: "PT." is a therapy, and "pt." the patient.
        if kind == "closing" or (len(lower[stop - 1]) > 1 and self.tokens.written(stop - 1, stop).isupper()):
            return self.opens(following) or self.is_title_case(following)
        return self.opens(following)

    def _lacks_space(self, stop: int) -> bool:
        """Whether a sentence ends here with the space left out, as in "pain.Started" and not in "E.Coli"."""
        tokens, kind = self.tokens, self.abbreviation(stop)
        before, after = tokens.written(stop - 1, stop), tokens.written(stop + 1, stop + 2)
        if kind == "title" or _ADDRESS.match(tokens.text, tokens.starts[stop]):
            return False
        if after[0].isdigit():
            return kind is None and before.islower() and len(before) > 3
        if len(after) < 2 or not after.isalpha():
            return after in ("I", "A") and before.islower() and kind is None and tokens.gaps[stop + 2] == " "
        if kind in ("leading", "numbered"):
            return len(before) > 1 and self.opens(stop + 1)
        if after.islower():
            return kind is None and len(before) > 2 and self.openers.get(after) == "always"
        if before.isupper() and after.isupper():
            return len(before) > 2
        return after[0].isupper() and not (before.isdigit() and after.lower() in self.capitalised)

    def _ends_in_capitals(self, first: int, stop: int, following: int, kind: str) -> bool:
        """Where case tells nothing, the words alone decide."""
        lower = self.tokens.lower
        if lower[stop - 2] != ".":
            return self.opens(following) or (kind == "closing" and len(lower[following]) > 3)
        # "AT 11 P.M. SHE FELL": an opening phrase is no sentence yet.
        opening_phrase = stop - first <= _OPENING_PHRASE and self.openers.get(lower[first]) == "capitalised"
        return self.openers.get(lower[following]) == "always" and not opening_phrase
