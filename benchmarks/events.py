"""Recall of events by type from raw text, and F1 of their assertion with mentions given.

python benchmarks/events.py CORPUS...
"""

import sys
from collections import Counter
from dataclasses import replace

from tr_engine import Corpus, Document, Engine, Event

#: Each measure, the field that a gold event needs for it, and the events that it counts.
ASSERTIONS = {
    "negated": ("polarity", lambda it: it.polarity == "NEG"),
    "did not happen": ("modality", lambda it: not it.happened),
    "historical": ("historical", lambda it: bool(it.historical and it.happened)),
}


def recall_by_type(engine: Engine, documents: list[Document]) -> dict[str, float]:
    """The share of each type's events that one of that type overlaps. A found event counts for one gold event."""
    marked, right = Counter(), Counter()
    for gold in documents:
        found = engine.annotate(gold.text, gold.date).events
        for event in filter(lambda it: it.type, gold.events):
            marked[event.type] += 1
            there = [it for it in found if it.type == event.type and it.start < event.end and event.start < it.end]
            if there:
                right[event.type] += 1
                found.remove(there[0])
    return {f"recall of {name}": right[name] / count for name, count in sorted(marked.items())}


def assertion_f1(engine: Engine, documents: list[Document]) -> dict[str, float]:
    pairs: list[tuple[Event, Event]] = []
    for gold in documents:
        bare = [Event(it.id, it.start, it.end, it.text, it.type) for it in gold.events]
        found = {it.id: it for it in engine.annotate(replace(gold, events=bare, links=[])).events}
        pairs += [(it, found[it.id]) for it in gold.events]
    scores = {}
    for name, (field, holds) in ASSERTIONS.items():
        both = [(holds(gold), holds(found)) for gold, found in pairs if getattr(gold, field) is not None]
        if any(wanted for wanted, _ in both):
            scores[f"F1 of {name}"] = 2 * sum(map(all, both)) / sum(map(sum, both))
    return scores


if __name__ == "__main__":
    engine = Engine.load(only="events")
    for path in sys.argv[1:]:
        documents = list(Corpus.load(path).documents)
        print(path)
        for name, score in (recall_by_type(engine, documents) | assertion_f1(engine, documents)).items():
            print(f"  {name:26} {100 * score:.1f}")
