"""Whether training has made a model worse, judged on documents that the new one has not seen."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from tr_engine.cascade.corpora import Corpus, identity
from tr_engine.errors import InputError
from tr_engine.evaluation.report import evaluate
from tr_engine.evaluation.settings import supported_settings
from tr_engine.locations import SHIPPED, SHIPPED_CORPUS
from tr_engine.support.display import counted
from tr_engine.support.notices import muted

if TYPE_CHECKING:
    from tr_engine.engine import Engine

_HELD_OUT_SHARE = 5
_MOST_HELD_OUT = 40
_SHIPPED_SAMPLE = 12
#: A smaller fall, in percentage points, is not worth a warning.
_NOTICEABLE = 1.0


def compare(old: "Engine", new: "Engine", corpora: Sequence[Corpus], train: Callable[..., "Engine"]) -> Iterator[str]:
    """A verdict for each set of held-out documents. `train` fits a model as `new` was fitted, to other corpora."""
    before, after = _sources(old), _sources(new)
    known = set().union(*before.values())
    fresh = [it for it in corpora if it.ranks and identity([it]) not in known]
    unseen = [document for corpus in fresh for document in corpus.documents]
    held = unseen[2::_HELD_OUT_SHARE][:_MOST_HELD_OUT]
    if known and supported_settings(held):
        texts = {document.text for document in held}
        rest = [replace(it, documents=[d for d in it.documents if d.text not in texts]) for it in corpora]
        if any(it.documents and it.ranks for it in rest):
            with muted():
                trial = train(*(it for it in rest if it.documents))
            yield _verdict(old, trial, Corpus("held out", held), f"{counted(len(held), 'document')} of yours, held out")
    if any(SHIPPED in sources and SHIPPED not in after.get(name, ()) for name, sources in before.items()):
        notes = Corpus.load(SHIPPED_CORPUS).documents
        sample = Corpus(SHIPPED, notes[:: len(notes) // _SHIPPED_SAMPLE])
        what = f"{len(sample.documents)} shipped notes, which only the old one has seen"
        with suppress(InputError):  # a pack with labels of its own cannot be scored on them
            yield _verdict(old, new, sample, what, "; to keep what they teach, name `shipped` as a corpus too")


def _sources(engine: "Engine") -> dict[str, set[str]]:
    return {name: {it.identity for it in part.corpora} for name, part in engine.runtime.model.parts.items()}


def _verdict(old: "Engine", new: "Engine", corpus: Corpus, what: str, mend: str = "") -> str:
    with muted():
        before, after = evaluate(old, corpus).measures, evaluate(new, corpus).measures
    falls: dict[str, str] = {}
    for setting, measures in before.items():
        for name, was in measures.items():
            if (now := after[setting].get(name, 0.0)) <= was - _NOTICEABLE:
                falls.setdefault(name, f"{name} {was} -> {now}")
    if not falls:
        return f"the new model is no worse than the old on {what}"
    return f"warning: the new model is worse than the old on {what}: {', '.join(falls.values())}{mend}"
