"""How the narrative state moves through a note, and where it stands if each time plays the role that it seems to."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tr_engine.analysis.sections import UNLISTED
from tr_engine.language.words import engine_words
from tr_engine.times import context, phases
from tr_engine.times.expression import SOON, Anchor, Expression
from tr_engine.times.landmarks import ADMISSION, DISCHARGE, LABEL, MENTION, WRITING, Landmark
from tr_engine.times.narrative import Narrative
from tr_engine.times.partial_date import DAYS_IN, MONTHS_IN
from tr_engine.times.phases import phase_at
from tr_engine.times.reading import BEFORE
from tr_engine.times.roles import FLASHBACK, IDLE, SCENE, STEP, role_of
from tr_engine.times.structure import Structure

LAPSE_LEAD = engine_words("LapseLead", 'Words before a duration that moves a story on: "after four months".')

#: A time moves the main story, or opens or goes on with an aside, or leaves both as they are.
MAIN, ASIDE, NEITHER = "main", "aside", "neither"

_SENTENCES_IN_A_FLASHBACK, _SENTENCES_IN_A_LOOK_BACK = 2, 3


class Mark(NamedTuple):
    """A time that the story has come to, at some token."""

    time: Expression
    token: int
    #: The last time on its line of the story, itself included, that names a month or a year or moves on by some.
    calendar: Expression | None


class Turn(NamedTuple):
    """A heading or a landmark, which takes the story to a day named elsewhere or, with none, out of its aside."""

    token: int
    time: Expression | None = None


def after_time(state: Narrative[Mark], time: Expression, line: str, token: int) -> Narrative[Mark]:
    """The state once a time has been told on a line of the story."""
    if line == NEITHER:
        return state
    reading, last = time.reading, state.story if line == MAIN else state.latest
    moves_on = reading.precision != "day" and reading.since is None and reading.direction != BEFORE
    fixes_calendar = reading.names_month or reading.year is not None or moves_on
    mark = Mark(time, token, time if fixes_calendar else last.calendar if last else None)
    return state.moved_to(mark) if line == MAIN else state.with_aside(mark)


def after_turn(state: Narrative[Mark], turn: Turn) -> Narrative[Mark]:
    """The state after a turn."""
    if turn.time:
        return after_time(state, turn.time, MAIN, turn.token)
    return Narrative(state.story and state.story._replace(token=turn.token))


class Narration:
    """Gives each time its role, and follows the story by those. Rules see this reading; the decoder may leave it."""

    def __init__(
        self,
        structure: Structure,
        times: Sequence[Expression],
        landmarks: Sequence[Landmark],
        idle: Collection[Expression],
    ) -> None:
        self.note, self.structure = structure.note, structure
        #: The line that each time is on, and the turns since the time before it.
        self.lines: dict[Expression, str] = {}
        self.turns: dict[Expression, list[Turn]] = {}
        self._lapses = [it for it in times if self._is_lapse(it)]
        self._years, self._named = list[Expression](), list[Expression]()
        self._tokens, self._states = [-1], [Narrative[Mark]()]
        fields = {it.time for it in landmarks if it.role == LABEL and it.kind not in (ADMISSION, WRITING)}
        self._follow(landmarks, {*idle, *fields, *(it.time for it in structure.operations_listed)})

    def at(self, token: int) -> Narrative[Mark]:
        """The state at a token."""
        return self._states[bisect_right(self._tokens, token) - 1]

    def resumed(self, token: int) -> Mark | None:
        """Where the story stands at a token, once it has left any aside that lies too far behind to lend a day."""
        state = self.at(token)
        return state.story if state.story and self._has_left_aside(state, token) else state.latest

    def last_with_year(self, token: int) -> Expression | None:
        """The last time of the main story before a token that names its year."""
        place = bisect_right(self._years, token, key=lambda it: it.last)
        return self._years[place - 1] if place else None

    def next_named(self, token: int) -> Expression | None:
        """The first time of the main story after a token that names a month or a year."""
        place = bisect_right(self._named, token, key=lambda it: it.first)
        return self._named[place] if place < len(self._named) else None

    def lapsed(self, told: Expression, token: int, end: int | None = None) -> Anchor:
        """Where a report stands at a token, given the time last told and any "after four months" since.

        In any note, such a lapse counts where it follows the `end` of a landmark: "extubated after three days".
        """
        if not self._lapses:
            return Anchor(told)
        start = told.last if self.structure.is_report else token
        first, last = (bisect_left(self._lapses, at, key=lambda it: it.first) for at in (start, token))
        if end and any(it.first == end + 1 for it in self._lapses[last : last + 1]):
            first, last = last, last + 1
        if first >= last:
            return Anchor(told)
        reading = self._lapses[last - 1].reading
        # Of several lapses, the last may or may not include the others.
        slack = SOON if last - first > 1 or reading.amount is None else 0
        amount, unit = reading.amount or 1, reading.unit or ""
        return Anchor(told, int(amount * DAYS_IN.get(unit, 0)), slack, int(amount * MONTHS_IN.get(unit, 0)))

    def _is_lapse(self, time: Expression) -> bool:
        note, reading, token = self.note, time.reading, time.first
        if time.time.type != "DURATION" or not note.follows_word(LAPSE_LEAD, token):
            return False
        spans_days = reading.unit in MONTHS_IN or (reading.amount or 1) * DAYS_IN.get(reading.unit or "", 0) >= 1
        return spans_days and context.tense_at(note, token, time.last) != context.FUTURE

    def _follow(self, landmarks: Sequence[Landmark], idle: Collection[Expression | None]) -> None:
        state, turns, admitted = self._states[0], list[Turn](), None
        steps: list[tuple[int, int, Turn | Landmark | Expression]] = [*self._openings()]
        steps += [(it.last, 1, it) for it in landmarks if not it.time and it.role != MENTION]
        steps += [(it.last, 2, it) for it in self.structure.points]
        for token, _, step in sorted(steps, key=lambda it: it[:2]):
            if isinstance(step, Expression):
                told = state.latest.time if state.latest else None
                step.role = IDLE if step in idle else role_of(step, told, self.last_with_year(token), admitted)
                state, self.turns[step], turns = self._tell(step, state), turns, []
                admitted = step if self.lines[step] == MAIN and ADMISSION in step.dates else admitted
            elif turn := (self._turn_at(step, state, admitted) if isinstance(step, Landmark) else step):
                state = after_turn(state, turn)
                turns.append(turn)
            self._tokens.append(token)
            self._states.append(state)

    def _tell(self, time: Expression, state: Narrative[Mark]) -> Narrative[Mark]:
        if state.aside:
            time.flashback = "left" if self._has_left_aside(state, time.first) else "open"
        reading, line = time.reading, self._line_of(time, state)
        self.lines[time] = line
        # "Since March 2014" gives its year to a story that has no other.
        if reading.year and (line == MAIN or (time.role == IDLE and reading.month and not state.story)):
            self._years.append(time)
        if line == MAIN and (reading.names_month or reading.year):
            self._named.append(time)
        return after_time(state, time, line, time.last)

    def _line_of(self, time: Expression, state: Narrative[Mark]) -> str:
        if time.role not in (SCENE, STEP):
            return ASIDE if time.role == FLASHBACK else NEITHER
        reading, structure = time.reading, self.structure
        goes_on = state.aside and reading.since in (None, *state.aside.time.dates) and reading.year is None
        if not goes_on or {ADMISSION, WRITING} & set(time.dates) or (structure.is_summary and reading.day):
            return MAIN
        return MAIN if reading.precision == "day" and time.flashback == "left" else ASIDE

    def _has_left_aside(self, state: Narrative[Mark], token: int) -> bool:
        if state.aside is None:
            return False
        note, reading = self.note, state.aside.time.reading
        apart = note.sentences_apart(state.aside.token - 1, token)
        if self.structure.is_summary and not note.in_one_paragraph(state.aside.token - 1, token):
            return apart > context.opens_sentence(note, token)
        if self.structure.is_report and reading.direction == BEFORE and apart > _SENTENCES_IN_A_LOOK_BACK:
            return True
        return apart > _SENTENCES_IN_A_FLASHBACK and reading.precision != "day" and not self.structure.is_report

    def _openings(self) -> Iterator[tuple[int, int, Turn]]:
        """Each section opens on the day that it speaks from, and the course of a stay on its first day."""
        note, structure = self.note, self.structure
        for token in () if structure.is_report else (it.first for it in note.sections):
            phase, (side, time) = phase_at(note, token), structure.viewpoint(token)
            if phase == phases.IN_STAY:
                prose = (it.time for it in structure.by_kind.get(ADMISSION, [])[:5] if it.has_day and it.first < token)
                time = structure.field(ADMISSION, token) or next(prose, None)
            elif phase != phases.CLOSING and (side == DISCHARGE or structure.in_course(token - 1)):
                continue
            if time and not (token and phase == UNLISTED):
                yield token, 0, Turn(token, time)
        start = structure.course_start if structure.is_summary else 0
        if start and not note.in_one_paragraph(start - 1, start):
            yield start, 1, Turn(start)

    def _turn_at(self, landmark: Landmark, state: Narrative[Mark], admitted: Expression | None) -> Turn | None:
        """An undated landmark takes the story to its date elsewhere. Coming to hospital ends a flashback."""
        if stated := self.structure.stated_elsewhere(landmark):
            return Turn(landmark.last, stated)
        ends_aside = state.aside and landmark.kind == ADMISSION and not landmark.again
        comes_back = admitted or not state.story or not self.structure.is_report
        return Turn(landmark.last, admitted) if ends_aside and comes_back else None
