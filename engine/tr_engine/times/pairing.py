"""Joining each landmark to the time in the text that dates it."""

from bisect import bisect_left
from collections.abc import Sequence

from tr_engine.analysis.note import Note
from tr_engine.language.spans import Span
from tr_engine.times import context, header
from tr_engine.times import landmarks as kinds
from tr_engine.times.expression import Expression
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, LABEL, SURGERY, WRITING, Landmark
from tr_engine.times.reading import AFTER, BEFORE

_LONGEST_MENTION_GAP, _LONGEST_ITEM_GAP = 8, 4


class Pairing:
    """Joins landmarks to the dates and clock times of one note."""

    def __init__(self, note: Note, points: Sequence[Expression]) -> None:
        self.note, self.points = note, points
        self._firsts = [it.first for it in points]

    def landmarks(self, spans: Sequence[Span]) -> list[Landmark]:
        """The landmarks of these spans with their times, in the order in which they come to hold."""
        found = list(map(Landmark.of, spans))
        header.date_labels(self.note, [it for it in found if it.role == LABEL], self.points)
        for landmark in found:
            if landmark.role not in (LABEL, kinds.CUE):
                landmark.time = self.time_of(landmark)
        header.split_stays(found, self.points)
        found = header.read_unlabelled(self.note, found)
        for landmark in found:
            if landmark.time and landmark.kind not in landmark.time.dates:
                landmark.time.dates += (landmark.kind,)
        return sorted(found, key=lambda it: it.position)

    def time_of(self, landmark: Landmark) -> Expression | None:
        """The time of a landmark in prose: one that follows in its clause, or else one earlier in its sentence."""
        note, points, place = self.note, self.points, bisect_left(self._firsts, landmark.last)
        if place and (inside := points[place - 1]).last > landmark.first:
            return inside if landmark.kind in (WRITING, kinds.HEADING) or not inside.has_landmark else None
        start, stop = note.sentence_at(landmark.first)
        low, high = bisect_left(self._firsts, start), bisect_left(self._firsts, stop)
        if low == high:
            return None
        earlier = [it for it in points[low:place] if self._can_date(it, landmark)]
        following = points[place] if place < high and self._can_date(points[place], landmark) else None
        ahead = self._parting(landmark, following) if following else "hard"
        if landmark.role == kinds.MENTION:
            if following and not ahead and following.first - landmark.last <= _LONGEST_MENTION_GAP:
                return following
            return next((it for it in earlier[-1:] if self._heads_item(it, start, landmark)), None)
        if not ahead:
            return following
        if earlier and earlier[-1].reading.direction == BEFORE and earlier[-1].first > start + 2:
            earlier = [it for it in earlier if it.first <= start + 2]  # it dates something else, told in passing
        if earlier:
            return earlier[-1]
        return following if following and ahead != "hard" and following.reading.direction != BEFORE else None

    def _parting(self, landmark: Landmark, time: Expression) -> str:
        """In "2.3 on arrival, peaked two days later", the offset counts from the landmark and does not date it."""
        moves_on = time.reading.direction == AFTER and time.reading.since is None
        if moves_on and "," in self.note.tokens.lower[landmark.last : time.first - 1]:
            return "hard"
        after_verb = landmark.kind in (ADMISSION, DISCHARGE) and landmark.role != kinds.MENTION
        return context.parting(self.note, landmark.last, time.first, after_verb)

    def _heads_item(self, time: Expression, sentence_start: int, landmark: Landmark) -> bool:
        """Whether a time opens the sentence or the item that names a landmark: "Ops: 3/4 washout; 3/6 closure"."""
        opens = time.first <= sentence_start + 1 or self.note.tokens.lower[time.first - 1] in (":", ";")
        return opens and landmark.first - time.last <= _LONGEST_ITEM_GAP

    def _can_date(self, time: Expression, landmark: Landmark) -> bool:
        reading = time.reading
        vague_before = reading.precision != "day" and time.first < landmark.first
        if landmark.kind == ADMISSION and vague_before and context.is_background(self.note, time.first):
            return False
        if reading.since == landmark.kind:
            # "On POD 2 he went back to theatre" dates a new operation, and "POD 2 from a colectomy" does not.
            return landmark.kind == SURGERY and reading.is_count and landmark.role == kinds.EVENT
        lead = context.aside_lead(self.note, time.first) if time.first != landmark.last else None
        return lead is None or (lead == "aside" and landmark.kind == kinds.TREATMENT)
