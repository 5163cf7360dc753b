"""The words and the reasons behind an entry, as a reader is shown them."""

import datetime

from tr_engine.patients.claims import END, LASTS, SINCE, START, Claim
from tr_engine.patients.history import HAPPENED, Citation
from tr_engine.patients.joining import Ground
from tr_engine.patients.occurrences import Occurrence
from tr_engine.patients.pages import Mention, Moment, Stretch
from tr_engine.patients.weighing import FALLBACK, FIRST_HAND, REPORTED

#: A citation shows this many characters of its sentence on either side.
_CONTEXT = 160
_VERBS = {START: "dates it", END: "ends it", SINCE: "shows how long it had lasted", LASTS: "says how long it lasted"}
_WHY_KEPT = {
    FIRST_HAND: "The one that is kept was recorded at the time",
    REPORTED: "Neither was recorded at the time, and the one that is kept is stated more plainly or earlier",
    FALLBACK: "Neither is firm, and the one that is kept was written first",
}


def _words(stretch: Stretch) -> str:
    return f'"{" ".join(stretch.page.note.tokens.written(stretch.first, stretch.last)[:60].split())}"'


def reason_of(ground: Claim | Moment | Mention | Occurrence, verb: str | None = None) -> str:
    """A sentence that says what an edge rests on."""
    if isinstance(ground, Occurrence):
        return f'A reviewer dated "{ground.known.names[0].concept}".'
    if isinstance(ground, Claim):
        mention, moment = ground.mention, ground.moment
        time = (
            _words(moment)
            if moment.last
            else "the day of writing"
            if moment is mention.page.writing
            else "the note's own reading"
        )
        verb = (verb or _VERBS[str(ground.decision.label)]).replace(" it", f" {_words(mention)}")
        return f"In note {mention.page.note.document.id}, {time} {verb} ({ground.decision.source})."
    note = ground.page.note.document.id
    if isinstance(ground, Mention):
        return f"Note {note} {'has' if ground.status == HAPPENED else 'plans'} {_words(ground)} already."
    node = ground.anchor.node if ground.anchor else ground
    if isinstance(node, Occurrence):
        source = f'{"the end of " * bool(ground.anchor and ground.anchor.is_end)}"{node.known.names[0].concept}"'
    else:
        source = _words(node) if node.last else "the day of writing"
    return f"In note {note}, {_words(ground)} is counted from {source} ({ground.choice.source})."


def why_kept(ground: Ground) -> str:
    """Why the edge that rests on this went before another."""
    if isinstance(ground, Claim):
        return f"{_WHY_KEPT.get(str(ground.witness.label), _WHY_KEPT[FALLBACK])} ({ground.witness.source})."
    return reason_of(ground) if ground else "It does not fit the entry's other days."


def cited(ground: Ground) -> Citation | None:
    """The words that an edge rests on."""
    if isinstance(ground, Claim):
        return citation_of(ground.mention)
    return citation_of(ground) if isinstance(ground, Mention | Moment) else None


def citation_of(stretch: Mention | Moment) -> Citation:
    """The words of a mention or a time, with their sentence."""
    page = stretch.page
    document, tokens, (first, last) = page.note.document, page.note.tokens, page.note.sentences[stretch.sentence]
    event = stretch.event if isinstance(stretch, Mention) else None
    start, end = (event.start, event.end) if event else (tokens.starts[stretch.first], tokens.ends[stretch.last - 1])
    opening, closing = max(tokens.starts[first], start - _CONTEXT), min(tokens.ends[last - 1], end + _CONTEXT)
    opening, text = min(opening, start), document.text
    written = datetime.date.fromordinal(page.day).isoformat() if page.day else None
    citation = Citation(
        document.id, start, end, text[start:end], page.number, written, text[opening : max(closing, end)], opening
    )
    if isinstance(stretch, Mention):
        citation.id, citation.status = stretch.event.id or None, stretch.status
        citation.copied_from = stretch.original.page.note.document.id if stretch.original else None
    return citation
