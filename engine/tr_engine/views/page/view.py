"""What the template needs to know of a note or a patient."""

import heapq
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tr_engine.document import Event, Link, Time
from tr_engine.patients.history import Citation
from tr_engine.views.chronology import Chronology, Row, Subject
from tr_engine.views.page.lanes import charts


class View:
    """On the page a row or a mention is known by a number, so that no id of the user's reaches the markup."""

    def __init__(self, subject: Subject) -> None:
        self.chronology = chronology = Chronology(subject)
        self.charts, self.marks = charts(chronology), chronology.marks()
        self.rows = {row: number for number, row in enumerate(chronology.rows)}
        #: For each note: its mentions by id, the number of what each selects, and their links.
        self.mentions = [{it.id: it for it in note.mentions()} for note in chronology.notes]
        self.numbers: list[dict[str, int]] = [{} for _ in chronology.notes]
        self.links: list[defaultdict[str, list[Link]]] = [defaultdict(list) for _ in chronology.notes]
        for row, number in self.rows.items():
            for note_number, event in (*row.events, *row.verbs):
                self.numbers[note_number].setdefault(event.id, number)
        #: The times, and the events that are in no row, each with the number of its note.
        self.others: dict[int, tuple[int, Time | Event]] = {}
        for note_number, note in enumerate(chronology.notes):
            for mention in note.mentions():
                if mention.id not in self.numbers[note_number]:
                    self.numbers[note_number][mention.id] = number = len(self.rows) + len(self.others)
                    self.others[number] = note_number, mention
            for link in note.links:
                self.links[note_number][link.from_id].append(link)
                self.links[note_number][link.to_id].append(link)

    def least_sure_first(self) -> str:
        """The numbers of a patient's rows, in the order in which to review them."""
        numbers = {id(row.entry): number for row, number in self.rows.items()}
        patient = self.chronology.patient
        return " ".join(str(numbers[id(it)]) for it in patient.for_review()) if patient else ""

    def correction(self, row: Row) -> str:
        """A row as it stands, as the cells of a corrections file."""
        entry, patient = row.entry, self.chronology.patient
        assert patient
        cells = {"patient": patient.patient, "item": entry.concept, "date": entry.date, "end_date": entry.end_date}
        return json.dumps(cells | {"status": entry.status, "entry": entry.key})

    @staticmethod
    def around(citation: Citation) -> tuple[str, str, str]:
        """A citation's sentence: before its words, the words, and after them."""
        start, end = citation.start - citation.sentence_start, citation.end - citation.sentence_start
        return citation.sentence[:start], citation.sentence[start:end], citation.sentence[end:]

    def pieces(self, note_number: int) -> Iterator[tuple[str, Time | Event | None]]:
        """The whole text of a note in order. A piece under several mentions goes to the shortest."""
        note = self.chronology.notes[note_number]
        mentions = note.mentions()
        edges = {0, len(note.text), *(edge for it in mentions for edge in (it.start, it.end))}
        covering: list[tuple[int, int]] = []
        following = 0
        for start, end in pairwise(sorted(edges)):
            while following < len(mentions) and (mention := mentions[following]).start <= start:
                heapq.heappush(covering, (mention.end - mention.start, following))
                following += 1
            while covering and mentions[covering[0][1]].end <= start:
                heapq.heappop(covering)
            yield note.text[start:end], mentions[covering[0][1]] if covering else None
