"""The line that opens a list, whose cue holds for every item: "Call us if you have:"."""

from tr_engine.analysis.note import Note


def lead_ins(note: Note) -> dict[int, tuple[str, ...]]:
    """For each sentence in a list item or beside a check-box, the tokens before the colon that opens the list."""
    lower, layout, found = note.tokens.lower, note.layout, {}
    opening: tuple[str, ...] = ()
    for number, (first, last) in enumerate(note.sentences):
        asked = layout.asked_at(last - 1)
        if opening and (layout.item_at(first) or (asked and asked.way == "box")):
            found[number] = opening
        else:
            opening = tuple(lower[first : last - 1]) if lower[last - 1] == ":" else ()
    return found
