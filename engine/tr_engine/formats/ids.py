"""Ids for mentions that have none."""

from itertools import count

from tr_engine.document import Document


def fill_ids(document: Document) -> None:
    """Give each time and event without an id one that no other mention has."""
    taken = {mention.id for mention in (*document.times, *document.events)}
    for prefix, mentions in (("t", document.times), ("e", document.events)):
        numbers = count(1)
        for mention in mentions:
            while not mention.id:
                if (candidate := f"{prefix}{next(numbers)}") not in taken:
                    mention.id = candidate
