"""For formats that mark spans inside the text."""

from tr_engine.document import Event, Time


def without_overlaps(mentions: list[Time | Event]) -> list[Time | Event]:
    """Of mentions in text order, each that starts after the last one kept has ended."""
    kept: list[Time | Event] = []
    for mention in mentions:
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept
