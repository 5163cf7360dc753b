"""The answer that a linguist wants, and a rule that might give it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import BaseTask, Place
from tr_engine.errors import TrEngineError, did_you_mean
from tr_engine.language.rule import NONE
from tr_engine.pack import Pack
from tr_engine.workbench.answers import KEYS, answers_at, is_same
from tr_engine.workbench.contests import Contest
from tr_engine.workbench.fates import MENTIONS
from tr_engine.workbench.runs import Run

_VALUE = re.compile(r"[\dX]{4}[-\dXWT:A-Z]*|R?\d*P[\dXT.][\dXTYMWDHS.]*|R\d+", re.IGNORECASE)


class Block(NamedTuple):
    """A rule without its name and its example or, with no `label`, some lines to be taken as they are."""

    keyword: str
    label: str
    lines: Sequence[str]
    overrides: Sequence[str] = ()
    #: The words that its name is made of.
    words: str = ""
    #: The brackets of its example.
    places: Sequence[Place] = ()


@dataclass(frozen=True)
class Wish:
    """A `value` that is wanted at some marks: under a `key` of the output, or else as a label of one of `tasks`."""

    marks: Sequence[Place]
    value: str
    key: str | None
    tasks: Sequence[BaseTask]

    @classmethod
    def read(cls, written: str, marks: Sequence[Place], tasks: Sequence[BaseTask], pack: Pack) -> "Wish":
        """What `--want` names: a label, a value such as a date, `KEY=VALUE` or `TASK=LABEL`."""
        key, _, value = (it.strip() for it in written.rpartition("="))
        named = [task for task in tasks if task.name == key]
        kinds = {task: pack.ruleset.kinds[task.keyword] for task in named or tasks}
        giving = [task for task, kind in kinds.items() if value.lower() in map(str.lower, kind.labels)]
        giving = giving or [
            task for task, kind in kinds.items() if kind.open_labels and len(kinds) == 1 and value.isalpha()
        ]
        if giving and (named or key in ("", "type")):
            return cls(marks, value, None, giving)
        if key in KEYS or (not key and _VALUE.fullmatch(value)):
            return cls(marks, value, key or "value", tasks)
        if key and not named:
            raise TrEngineError(
                f"--want: no answer is called {key}; {did_you_mean(key, [*KEYS, *(it.name for it in tasks)])}"
            )
        labels = dict.fromkeys(label for kind in kinds.values() for label in kind.labels)
        raise TrEngineError(f"--want: {value} is no label, date or period; {did_you_mean(value, labels)}")

    def label_in(self, task: BaseTask, pack: Pack) -> str:
        """The wanted label, spelt as the task spells it."""
        return pack.ruleset.kinds[task.keyword].label_for(self.value) or self.value

    def is_met(self, run: Run) -> bool:
        """Whether a run gives the answer."""
        answers = answers_at(run.note.document, self.marks)
        if self.key:
            return is_same(answers.get(self.key), self.value)
        task, *_ = self.tasks
        label = self.label_in(task, run.runtime.pack)
        if task.name in MENTIONS:
            return answers.get("type") == (None if label == NONE else label)
        if isinstance(task, SpanTask):
            contest = Contest(run.runtime.finder(task), run.note)
            won = [it.label for it in contest.at(self.marks[0]) if it in contest.winners]
            return label in won or (label == NONE and not won)
        asked = [it for it in run.about(self.marks) if it.task.keyword == task.keyword and it.answer]
        return bool(asked) and all(it.answer and it.answer.label == it.task.verdict(label) for it in asked)
