"""The answers that a document gives for a developer's task, under the task's name."""

from collections.abc import Collection
from typing import Any

from tr_engine.document import Document, Mention
from tr_engine.errors import InputError, did_you_mean


def given_answers(document: Document, task: str, labels: Collection[str]) -> list[Mention] | None:
    """The labelled spans, with the label as their type. One bare label stands for the whole text."""
    given = document.extra.get(task)
    if given is None or given == "":
        return None
    where = document.where or f"document {document.id}"
    items: Any = [{"start": 0, "end": len(document.text), "label": given}] if isinstance(given, str) else given
    try:
        answers = [Mention("", int(item["start"]), int(item["end"]), "", str(item["label"])) for item in items]
    except (KeyError, TypeError, ValueError):
        raise InputError(f'{where}: "{task}" must be a label, or a list of {{"start", "end", "label"}}') from None
    for answer in answers:
        if answer.type not in labels:
            raise InputError(f"{where}: an unknown label for {task}; {did_you_mean(answer.type or '', labels)}")
    return answers
