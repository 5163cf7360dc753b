"""The places at which a note's story may have left its day."""

from bisect import bisect_left
from collections.abc import Sequence

from tr_engine.analysis.note import Note
from tr_engine.analysis.ranges import LIST_MARK
from tr_engine.language.words import engine_words
from tr_engine.times.context import in_one_paragraph

MOVING_ON = engine_words(
    "MovingOn",
    "Words that lead on from the last date (`later`), leave it for no set day (`sometime`) or keep to it (`same`).",
)

_LONGEST_LABEL = 5


class Turns:
    """The tokens of the words that move on, and of the lines that open a topic."""

    def __init__(self, note: Note) -> None:
        self._note = note
        found = list(note.pack.words(MOVING_ON).find(note.tokens.lower, 0, len(note.tokens)))
        #: The words that leave the last date, and those of them that lead to a later day.
        self.later = [first for first, _, kind in found if kind in ("later", "sometime")]
        self.onward = [first for first, _, kind in found if kind == "later"]
        self._tied = sorted({note.sentence_of[first] for first, _, kind in found if kind == "same"})
        tests = (it for it in note.document.events if it.type == "TEST" and it.happened)
        tested = {note.sentence_of[token] for it in tests for token in range(*note.tokens.covering(it.start, it.end))}
        self._work_up = sorted(tested.difference(self._tied))
        self._topics = [first for first in note.breaks if self._opens_topic(first)]

    def has_topic(self, earlier: int, later: int) -> bool:
        """Whether a heading, a paragraph, a labelled line or an item of a list opens after one token, up to another."""
        return not in_one_paragraph(self._note, earlier, later) or count_in(self._topics, earlier + 1, later + 1) > 0

    def steps(self, earlier: int, later: int) -> int:
        """How many sentences lead from one token to another.

        Those that say it is still the same day do not count, and nor do those on the way that tell of a test.
        """
        first, last = (self._note.sentence_of[it] + 1 for it in (earlier, later))
        return last - first - count_in(self._tied, first, last) - count_in(self._work_up, first, last - 1)

    def is_tied(self, token: int) -> bool:
        """Whether a token's sentence says that it is still the same day."""
        sentence = self._note.sentence_of[token]
        return count_in(self._tied, sentence, sentence + 1) > 0

    def is_near(self, earlier: int, later: int) -> bool:
        """Whether one token is at most a step on from another, in the same topic."""
        return self.steps(earlier, later) <= 1 and not self.has_topic(earlier, later)

    def _opens_topic(self, first: int) -> bool:
        tokens = self._note.tokens
        stop = min(first + _LONGEST_LABEL, self._note.sentences[self._note.sentence_of[first]][1])
        is_labelled = any(tokens.lower[at] == ":" and tokens.lower[at - 1].isalpha() for at in range(first + 1, stop))
        follows_row = tokens.lower[first - 1] not in ".:?!"
        return is_labelled or follows_row or LIST_MARK.match(tokens.text, tokens.starts[first]) is not None


def count_in(places: Sequence[int], first: int, last: int) -> int:
    """How many of some sorted places lie in a range."""
    return bisect_left(places, last) - bisect_left(places, first)
