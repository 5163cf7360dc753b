"""What the template needs to know of a document."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tr_engine.document import Document, Event, Link, Time
from tr_engine.support.cache import digest
from tr_engine.views.chronology import Chronology
from tr_engine.views.page.axis import Axis


class View:
    """On the page a mention is known by its number, so that no id of the user's reaches the markup."""

    def __init__(self, document: Document) -> None:
        self._text = document.text
        self.mentions = document.mentions()
        self.by_id = {mention.id: mention for mention in self.mentions}
        self._numbers = {mention.id: number for number, mention in enumerate(self.mentions)}
        self.chronology = Chronology(document)
        drawn = [event for event in document.events if event.happened]
        dates = [it.date for it in drawn] + [it.end_date for it in drawn] + [day.value for day in self.chronology.days]
        dates += [bound for it in drawn if not it.date for bound in (it.earliest, it.latest)]
        self.axis = Axis(filter(None, dates))
        #: Notes of one page that share this id also share the lines that it names.
        self.grid_id = f"grid-{digest(repr((self.axis.lines, self.axis.cuts)))}"
        self.links: defaultdict[str, list[Link]] = defaultdict(list)
        for link in document.links:
            self.links[link.from_id].append(link)
            self.links[link.to_id].append(link)

    def numbers(self, mentions: Iterable[Time | Event]) -> str:
        """The numbers of some mentions, for an attribute."""
        return " ".join(str(self._numbers[mention.id]) for mention in mentions)

    def pieces(self) -> Iterator[tuple[str, Time | Event | None]]:
        """The whole text in order. A piece under several mentions goes to the shortest."""
        edges = {0, len(self._text), *(edge for it in self.mentions for edge in (it.start, it.end))}
        covering: list[tuple[int, int]] = []
        following = 0
        for start, end in pairwise(sorted(edges)):
            while following < len(self.mentions) and (mention := self.mentions[following]).start <= start:
                heapq.heappush(covering, (mention.end - mention.start, following))
                following += 1
            while covering and self.mentions[covering[0][1]].end <= start:
                heapq.heappop(covering)
            yield self._text[start:end], self.mentions[covering[0][1]] if covering else None
