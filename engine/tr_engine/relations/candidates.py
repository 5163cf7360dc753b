"""The pairs that are considered for a link. Each end has a bounded number of them."""

from collections.abc import Iterator, Sequence

from tr_engine.analysis.note import Note
from tr_engine.analysis.parse import ROOT
from tr_engine.mentions.ends import End
from tr_engine.relations.pairs import Pair

_NEAR = 4
_OPENERS = 2
_FAR = 25
_SENTENCES_BACK = 2
_SAME_HEADS = 5


def candidates(note: Note, ends: Sequence[End], scheme: str) -> Iterator[Pair]:
    """The `paper` or `wide` candidates, ordered by their second end and then by their first."""
    earlier = _paper(ends) if scheme == "paper" else _wide(note, ends)
    for end, indexes in zip(ends, earlier, strict=True):
        for index in sorted(indexes):
            yield Pair(note, ends[index], end)


def _paper(ends: Sequence[End]) -> Iterator[set[int]]:
    """Neighbours in a sentence, and main events that are in neighbouring sentences or have the same head."""
    mains: dict[int, set[int]] = {}
    same_head: dict[str, list[int]] = {}
    event: End | None = None
    for end in ends:
        if end.place == 0:
            events = [peer.index for peer in end.peers if not peer.is_time]
            mains[end.sentence], event = {*events[:1], *events[-1:]}, None
        found = {event.index} if event else set()
        if not end.is_time:
            found.update(range(max(event.index if event else end.index - end.place, end.index - _NEAR), end.index))
            event = end
        if end.index in mains[end.sentence]:
            namesakes = same_head.setdefault(end.head, [])
            found.update(mains.get(end.sentence - 1, ()), namesakes[-_SAME_HEADS:])
            namesakes.append(end.index)
        yield found


def _wide(note: Note, ends: Sequence[End]) -> Iterator[set[int]]:
    """In a sentence, near and syntactically close mentions and its openers; across sentences, the main mentions."""
    parse = note.parse
    at_word = {end.word: end for end in ends}
    above = [_nearest_above(note, end, at_word) for end in ends]
    below: dict[End | None, list[int]] = {}
    earlier_mains: list[list[int]] = []
    mains: list[int] = []
    latest: dict[str, End] = {}
    for end, upper in zip(ends, above, strict=True):
        start = end.index - end.place
        if end.place == 0:
            earlier_mains = [*earlier_mains, mains][-_SENTENCES_BACK:]
            highest = min(end.peers, key=lambda peer: parse.depth[peer.word])
            times = [peer.index for peer in end.peers if peer.mention.type in ("DATE", "TIME")]
            events = [peer.index for peer in end.peers if not peer.is_time]
            mains = list(dict.fromkeys([start, highest.index, *events[:1], *times[:1]]))
        found = set(range(max(start, end.index - _NEAR), end.index))
        close = [*range(start, start + _OPENERS), *mains, *below.get(end, ())]
        close += [it.index for it in (upper, at_word.get(end.conjunct), upper and above[upper.index]) if it]
        found.update(index for index in close if max(start, end.index - _FAR) <= index < end.index)
        if end.index in mains:
            found.update(index for some in earlier_mains for index in some)
            if start:
                found.add(start - 1)
        if not end.is_time:
            if namesake := latest.get(end.lemma):
                found.add(namesake.index)
            latest[end.lemma] = end
        below.setdefault(upper, []).append(end.index)
        yield found


def _nearest_above(note: Note, end: End, at_word: dict[int, End]) -> End | None:
    heads = note.parse.head
    word = heads[end.conjunct]
    while word != ROOT and word not in at_word:
        word = heads[word]
    return at_word.get(word)
