"""The narrative state, which the decoder carries through a note's times and then through its events."""

from typing import Generic, NamedTuple, TypeVar

Mark = TypeVar("Mark")


class Narrative(NamedTuple, Generic[Mark]):
    """Where the main story stands, and the flashback or plan that is open beside it."""

    story: Mark | None = None
    aside: Mark | None = None

    @property
    def latest(self) -> Mark | None:
        """What was last told of."""
        return self.story if self.aside is None else self.aside

    def moved_to(self, mark: Mark) -> "Narrative[Mark]":
        """The story goes on, which closes any aside."""
        return Narrative(mark)

    def with_aside(self, mark: Mark) -> "Narrative[Mark]":
        """The story waits while something earlier, or still to come, is told."""
        return Narrative(self.story, mark)
