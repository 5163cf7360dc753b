"""What a developer needs to add a fact or a task. docs/extending.md shows how."""

from collections.abc import Sequence
from typing import NamedTuple

from tr_engine.analysis.note import Note
from tr_engine.cascade.model import Design
from tr_engine.cascade.registry import all_tasks, register
from tr_engine.cascade.span_facts import SPAN_FACTS
from tr_engine.cascade.span_task import SpanTask
from tr_engine.cascade.task import Task
from tr_engine.errors import TrEngineError, did_you_mean
from tr_engine.language.facts import Vocabulary
from tr_engine.language.words import engine_words
from tr_engine.runtime import Runtime

__all__ = [
    "Design",
    "Note",
    "Sentence",
    "SentenceTask",
    "SpanTask",
    "Task",
    "Vocabulary",
    "engine_words",
    "facts_of",
    "register",
]


def facts_of(task: str) -> Vocabulary:
    """The vocabulary of the task with this name or keyword, such as `link`, to add facts to."""
    by_name = {name: known for known in all_tasks() for name in (known.keyword, known.name)}
    if task not in by_name:
        raise TrEngineError(f"there is no task called {task}; {did_you_mean(task, by_name)}")
    return by_name[task].facts


class Sentence(NamedTuple):
    """Tokens `first` up to but not including `last`, which are characters `start` to `end`."""

    first: int
    last: int
    start: int
    end: int


class SentenceTask(Task):
    """A label for each sentence. Give it `name` and `labels`; its rules can ask about `text` and `section`."""

    def __init__(self) -> None:
        self.facts = Vocabulary(self.name, extends=[SPAN_FACTS])

    def instances(self, runtime: Runtime, note: Note) -> Sequence[Sentence]:
        starts, ends = note.tokens.starts, note.tokens.ends
        return [Sentence(first, last, starts[first], ends[last - 1]) for first, last in note.sentences]
