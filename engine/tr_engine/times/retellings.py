"""Which landmarks start an episode, and which only name one or tell of it again."""

from bisect import bisect_right

from tr_engine.times.context import FUTURE, is_background, sentence_at, sentences_apart, skips_ahead, tense_at
from tr_engine.times.dating import MENTIONS_TRIED, NEARBY_SENTENCES, Episode
from tr_engine.times.frame import Frame
from tr_engine.times.landmarks import (
    ADMISSION,
    CUE,
    DISCHARGE,
    EVENT,
    HINT,
    LABEL,
    MENTION,
    ONSET,
    SURGERY,
    TREATMENT,
    Landmark,
)
from tr_engine.times.reading import BEFORE
from tr_engine.times.storyline import Storyline


class Retellings:
    """Tells a further admission, operation or the like from another mention of the last one."""

    def __init__(self, frame: Frame, story: Storyline) -> None:
        self.note, self.frame, self.story = frame.note, frame, story

    def counts(self, landmark: Landmark) -> bool:
        """Whether a landmark is one that days could be counted from, and no mere name, plan or old history."""
        note, token = self.note, landmark.first
        if landmark.has_day or (landmark.time and landmark.role == LABEL):
            return True
        if landmark.role in (CUE, LABEL) or is_background(note, token):
            return False
        if landmark.time or landmark.role == MENTION:
            return landmark.time is not None and self.frame.viewpoint(token)[1] is None
        return landmark.kind == DISCHARGE or tense_at(note, token, landmark.last) != FUTURE

    def is_new(self, landmark: Landmark, current: Episode) -> bool:
        """Whether a landmark is a further one, and not the current one mentioned again."""
        earlier = current.landmark
        if landmark.role == LABEL or not current.anchor or self.is_further(landmark, current):
            return True
        if landmark.kind == ONSET and current.has_day:
            return False
        if landmark.kind == TREATMENT and self.frame.is_summary and earlier.position >= self.frame.course_start:
            return False
        if landmark.kind == DISCHARGE and current.stated and not landmark.time:
            told = self.story.at(landmark.first)
            years_on = told.token > earlier.position and told.time is not None and not told.time.needs_anchor
            return (years_on and self.frame.is_narrative) or self._lies_between(ADMISSION, earlier, landmark)
        if landmark.kind == ADMISSION:
            if landmark.role != HINT and self._lies_between(DISCHARGE, earlier, landmark):
                return True
            reading = landmark.time.reading if landmark.time else None
            dated = reading is not None and reading.since is None and reading.direction != BEFORE
            return dated and (landmark.role != HINT or earlier.role == HINT or not (current.stated and current.has_day))
        if landmark.time or not current.has_day:
            same_name = landmark.which is not None and landmark.which == earlier.which
            return not (landmark.role == MENTION and same_name and current.stated)
        moved_on = self.story.at(landmark.first).token > earlier.position
        return moved_on and not (landmark.which and earlier.which is None and not self._is_far(earlier, landmark))

    def is_further(self, landmark: Landmark, current: Episode) -> bool:
        """Whether its words say that it is a further one: "went back to theatre", or "later had" another operation."""
        earlier = current.landmark
        if landmark.again or landmark.kind != SURGERY or not landmark.role == earlier.role == EVENT:
            return landmark.again
        start = max(earlier.position, sentence_at(self.note, landmark.first)[0])
        renamed = None not in (landmark.which, earlier.which) and landmark.which != earlier.which
        return renamed and skips_ahead(self.note, start, landmark.first)

    def _lies_between(self, kind: str, earlier: Landmark, later: Landmark) -> bool:
        others = self.frame.by_kind.get(kind, [])
        place = bisect_right(others, earlier.position, key=lambda it: it.position)
        return any(it.role == EVENT and it.first < later.first for it in others[place : place + MENTIONS_TRIED])

    def _is_far(self, earlier: Landmark, later: Landmark) -> bool:
        return sentences_apart(self.note, earlier.first, later.first) > NEARBY_SENTENCES
