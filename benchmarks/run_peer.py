"""Run one peer on a JSON Lines file, inside the peer's own environment.

python benchmarks/run_peer.py openmed|timexy|medspacy|spacy NOTES [MODEL_FOLDER]
"""

import json
import sys
from collections.abc import Iterable


def openmed(texts: Iterable[str]) -> int:
    """How many times openmed resolves."""
    from openmed.clinical.timeline import resolve_timeline

    return sum(len(resolve_timeline(text, reference_date="2024-03-01").events) for text in texts)


def timexy(texts: Iterable[str]) -> int:
    """How many times timexy finds. A blank pipeline is its fastest setting."""
    import spacy
    import timexy  # noqa: F401 (it registers its component)

    nlp = spacy.blank("en")
    nlp.add_pipe("timexy")
    return sum(len(nlp(text).ents) for text in texts)


def medspacy(texts: Iterable[str]) -> int:
    """How many tokens medspaCy's default pipeline reads. It has no rules for events or dates."""
    from loguru import logger
    from medspacy import load

    logger.remove()  # its sentence splitter logs every sentence
    return sum(map(len, load().pipe(texts)))


def spacy(texts: Iterable[str], model: str) -> int:
    """How many tokens spaCy parses, with NER left out. Small batches are faster than its default, and far smaller."""
    from spacy import load

    return sum(map(len, load(model, exclude=["ner"]).pipe(texts, batch_size=8)))


if __name__ == "__main__":
    peer, notes, *more = sys.argv[1:]
    with open(notes, encoding="utf-8") as lines:  # noqa: PTH123 (a peer's start-up should hold only its own imports)
        print(globals()[peer]((json.loads(line)["text"] for line in lines), *more))
