"""How the narrative state moves through a note, and where it stands if each time plays the role that it seems to."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from tr_engine.language.words import engine_words
from tr_engine.times import context, phases
from tr_engine.times.context import sentences_apart
from tr_engine.times.expression import SOON, Anchor, Expression
from tr_engine.times.landmarks import ADMISSION, BEDSIDE, COURSE, DISCHARGE, LABEL, MENTION, SURGERY, WRITING, Landmark
from tr_engine.times.narrative import Narrative
from tr_engine.times.partial_date import DAYS_IN, MONTHS_IN
from tr_engine.times.phases import phase_at
from tr_engine.times.reading import BEFORE, NOW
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
        #: The times of the main story that name a month or a year.
        self.named: list[Expression] = []
        self._lapses = [it for it in times if it.time.type == "DURATION" and self._is_lapse(it)]
        self._years: list[Expression] = []
        self._reported: set[Expression] = set()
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

    def lapse_at(self, token: int) -> Expression | None:
        """The duration that starts at a token, if it moves the story on."""
        place = bisect_left(self._lapses, token, key=lambda it: it.first)
        return next((it for it in self._lapses[place : place + 1] if it.first == token), None)

    def lapsed(self, told: Expression, token: int) -> Anchor:
        """Where a report stands at a token, given the time last told and any "after four months" since."""
        if not (self._lapses and self.structure.is_report):
            return Anchor(told)
        first, last = (bisect_left(self._lapses, at, key=lambda it: it.first) for at in (told.last, token))
        if first >= last:
            return Anchor(told)
        reading = self._lapses[last - 1].reading
        # Of several lapses, the last may or may not include the others.
        slack = SOON if last - first > 1 or reading.amount is None else 0
        amount, unit = reading.amount or 1, reading.unit or ""
        return Anchor(told, int(amount * DAYS_IN.get(unit, 0)), slack, int(amount * MONTHS_IN.get(unit, 0)))

    def _is_lapse(self, time: Expression) -> bool:
        note, reading, token = self.note, time.reading, time.first
        if not context.follows(note, token, LAPSE_LEAD):
            return False
        if (told := time.follows) and told.is_point and note.tokens.lower[told.last : token - 1] == [","]:
            return False  # "in March 2016, after a year" tells how long it took to get there
        spans_days = reading.unit in MONTHS_IN or (reading.amount or 1) * DAYS_IN.get(reading.unit or "", 0) >= 1
        past = context.tense_at(note, token, time.last) != context.FUTURE
        return spans_days and past and not context.is_background(note, token)

    def _follow(self, landmarks: Sequence[Landmark], idle: Collection[Expression | None]) -> None:
        state, turns, admitted = self._states[0], list[Turn](), None
        steps: list[tuple[int, int, Turn | Landmark | Expression]] = [*self._openings()]
        steps += [(it.last, 1, it) for it in landmarks if not it.time]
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
            self.named.append(time)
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
        apart = sentences_apart(note, state.aside.token - 1, token)
        if self.structure.is_summary and not context.in_one_paragraph(note, state.aside.token - 1, token):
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
            if time and not (token and phase == phases.UNLISTED):
                yield token, 0, Turn(token, time)
        start = structure.course_start if structure.is_summary else 0
        if start and not context.in_one_paragraph(note, start - 1, start):
            near = (it for it in structure.points if 0 <= it.first - start <= 2)
            yield from [] if any(near) else [(start, 1, Turn(start))]

    def _turn_at(self, landmark: Landmark, state: Narrative[Mark], admitted: Expression | None) -> Turn | None:
        """An undated landmark takes the story to its date elsewhere. Coming to hospital ends a flashback."""
        note, structure, aside = self.note, self.structure, state.aside
        if landmark.role == MENTION:
            return self._operation_reported(landmark) if landmark.kind == SURGERY and structure.is_summary else None
        if stated := structure.stated_elsewhere(landmark):
            return Turn(landmark.last, stated)
        if aside is None or landmark.again:
            return None
        same_sentence = not sentences_apart(note, aside.token - 1, landmark.first)
        if landmark.kind in (BEDSIDE, COURSE):
            here = structure.is_summary and not context.stays_elsewhere(note, aside.token - 1, landmark.first)
            return Turn(landmark.last) if here and not same_sentence else None
        # "A week ago in the ED" tells of an earlier visit.
        earlier_visit = same_sentence and aside.time.reading.since == NOW and not structure.is_summary
        comes_back = admitted or not state.story or not structure.is_report
        return (
            Turn(landmark.last, admitted) if landmark.kind == ADMISSION and comes_back and not earlier_visit else None
        )

    def _operation_reported(self, landmark: Landmark) -> Turn | None:
        """Where the story first names an operation that is dated above it: "He tolerated the lobectomy well"."""
        note, structure, token = self.note, self.structure, landmark.first
        namesakes = (it.time for it in structure.operations_listed if it.which == landmark.which)
        listed = next(namesakes, None) or structure.field(SURGERY, token)
        if listed is None or listed.first > token or listed in self._reported or context.is_background(note, token):
            return None
        told = structure.in_course(token) or note.tokens.starts_line(token) or context.opens_sentence(note, token)
        if not told or phase_at(note, token) not in (*phases.PLAIN, phases.IN_STAY):
            return None
        self._reported.add(listed)
        return Turn(landmark.last, listed)
