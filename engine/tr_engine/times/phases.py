"""What part each section plays in a note's story."""

from tr_engine.analysis.note import Note
from tr_engine.analysis.sections import PLAIN
from tr_engine.language.words import engine_words

SECTION_PHASE = engine_words("SectionPhase", "Sections, under the part that each plays in the story of a stay.")

#: The values of `SectionPhase`. The list says what each means.
REASON, LEAD_UP, INTERVAL = "reason", "lead_up", "interval"
OPERATING, IN_STAY, CLOSING = "operating", "course", "closing"


def phase_at(note: Note, token: int) -> str | None:
    """The part that a token's section plays, if it plays one."""
    name = note.section_at(token).name
    phase = name if name in PLAIN else note.pack.words(SECTION_PHASE).get(name)
    return None if phase is None else str(phase)
