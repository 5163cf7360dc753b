"""The small words by which the event stage tells one construction from another."""

from tr_engine.analysis.note import Note
from tr_engine.language.words import engine_words

GRAMMAR = engine_words("GrammarWord", "Small words under the part that each plays, such as `excess` for `too`.")


def grammar_roles(note: Note) -> list[str | None]:
    """For each word of the parse, its lemma's value in `GrammarWord`."""
    roles = {spelling: str(role) for spelling, role in note.pack.words(GRAMMAR).entries}
    return list(map(roles.get, note.parse.lemma))
