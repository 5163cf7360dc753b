"""A pair of ends, and the specialised classifier that it belongs to."""

from tr_engine.analysis.note import Note
from tr_engine.mentions.ends import End

GROUPS = ("event-event", "event-time", "neighbouring sentences", "coreferent")

#: Of a longer stretch between two ends, only this many tokens at each side are kept.
BETWEEN_REACH = 30


class Pair:
    """Two ends. `e1` is first in the text, unless the pair was swapped for an `either order` rule."""

    __slots__ = ("between", "distance", "e1", "e2", "group", "note", "path", "steps")

    def __init__(self, note: Note, e1: End, e2: End) -> None:
        self.note, self.e1, self.e2 = note, e1, e2
        first, last = (e1.last, e2.first) if e1.index < e2.index else (e2.last, e1.first)
        tokens = note.tokens.lower
        self.distance = max(0, last - first)
        if self.distance > 2 * BETWEEN_REACH:
            self.between = (*tokens[first : first + BETWEEN_REACH], "…", *tokens[last - BETWEEN_REACH : last])
        else:
            self.between = tuple(tokens[first:last])
        #: The words on the way up from `e1`, the top word, and those down to `e2`.
        self.path = note.parse.path(e1.word, e2.word)
        self.steps = self._steps(note)
        if self.path:
            self.group = int(e1.is_time or e2.is_time)
        else:
            self.group = 3 if e1.lemma == e2.lemma and not (e1.is_time or e2.is_time) else 2

    def swapped(self) -> "Pair":
        """The same two ends in the other order."""
        return Pair(self.note, self.e2, self.e1)

    def _steps(self, note: Note) -> str | None:
        """The path's dependencies. A step to a later member of a list is left out, unless it is the only kind."""
        if self.path is None:
            return None
        dep, (up, _, down) = note.parse.dep, self.path
        steps = [f"{dep[word]}<" for word in up if dep[word] != "conj"]
        steps += [f">{dep[word]}" for word in down if dep[word] != "conj"]
        return " ".join(steps) or "conj"

    def __repr__(self) -> str:
        return f"<{self.e1.mention.id} {self.e2.mention.id}>"
