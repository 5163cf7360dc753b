"""How far a cue reaches, and what ends it sooner, as the pack's lists say."""

from functools import lru_cache

from tr_engine.cascade.pack import Pack
from tr_engine.errors import TrEngineError
from tr_engine.language.tokens import split_words
from tr_engine.language.words import engine_words

REACH = engine_words("CueReach", "Cues, kinds of cue and constructions, under the most tokens that each reaches.")
END = engine_words("ScopeEnd", "Words that end the reach of `all` cues, of `phrase` cues, of one kind, or of one cue.")
END_TAG = engine_words("ScopeEndTag", "Penn tags, under what a word with that tag does to the reach of a phrase cue.")
LISTS = (REACH, END, END_TAG)


class Limits:
    """A pack's reaches and terminators. A cue is named by its tokens, with a space between."""

    def __init__(self, pack: Pack) -> None:
        self._tokens: dict[str, int] = {}
        for name, count in pack.words(REACH).entries:
            if not isinstance(count, int) or count < 0:
                raise TrEngineError(f'{pack.folder}: {REACH} gives "{name}" {count}; write a whole number of tokens')
            self._tokens[_named(name)] = count
        #: For the tokens of each terminator, all that it ends.
        self.ended: dict[tuple[str, ...], set[str]] = {}
        for spelling, ended in pack.words(END).entries:
            self.ended.setdefault(split_words(spelling), set()).add(_named(str(ended)))
        tags = pack.words(END_TAG)
        self.finite, self.new_clause, self.pausing = (
            {tag.upper() for tag, _ in tags.only(value).entries} for value in ("finite", "clause", "pause")
        )

    def tokens(self, *names: str) -> int:
        """The reach of the first of these that the pack lists. With none listed, nothing is reached."""
        return next((self._tokens[name] for name in names if name in self._tokens), 0)


def _named(name: str) -> str:
    return " ".join(split_words(name))


limits_of = lru_cache(maxsize=4)(Limits)
