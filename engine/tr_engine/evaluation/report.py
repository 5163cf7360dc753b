"""Scoring an engine on a corpus, in each setting that the corpus has answers for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tr_engine import formats
from tr_engine.cascade.corpora import Corpus
from tr_engine.document import Document
from tr_engine.errors import InputError
from tr_engine.evaluation.link_scores import LinkScores
from tr_engine.evaluation.scores import Scores
from tr_engine.evaluation.settings import OPEN_MEASURES, Setting, question, supported_settings
from tr_engine.locations import SHIPPED, SHIPPED_CORPUS
from tr_engine.pipeline import Pipeline
from tr_engine.runtime import Runtime
from tr_engine.support.notices import notify


@dataclass(frozen=True)
class Evaluation:
    """How a model did on a corpus."""

    corpus: str
    documents: int
    #: The counts, labels and examples in each setting: `text`, `mentions` given, and `pairs` given.
    scores: dict[Setting, Scores]
    #: The parts of the model that were trained on this corpus, whose scores therefore flatter.
    trained_on: list[str]

    @property
    def measures(self) -> dict[Setting, dict[str, float]]:
        """The percentages in each setting, without those that the setting gives away."""
        return {
            setting: {name: value for name, value in it.measures.items() if name.startswith(OPEN_MEASURES[setting])}
            for setting, it in self.scores.items()
        }


def evaluate(engine: Pipeline, corpus: Corpus) -> Evaluation:
    """Annotate the corpus with its answers removed, and score the result. Nothing is written, not even a parse."""
    runtime, pack = engine.runtime, engine.runtime.pack.settings
    documents = [formats.validate(it, pack.relations, pack.event_types) for it in corpus.documents]
    if only_times(documents):
        engine = Pipeline(runtime, "times")
    documents = [_within_reach(document, engine.only) for document in documents]
    scores = {setting: Scores(LinkScores(pack.relations)) for setting in supported_settings(documents)}
    if not scores:
        raise InputError(f"{corpus.name}: no labels to score against; the corpus needs times, events or links")
    if trained_on := parts_trained_on(runtime, corpus):
        notify(f"the model was trained on this corpus ({', '.join(trained_on)}), so these scores flatter it")
    for gold in documents:
        notes = [runtime.note(question(gold, setting, pack.relations)) for setting in scores]
        for note in notes[1:] if engine.needs_parser else ():
            note.parse = notes[0].parse
        for (setting, counts), answer in zip(scores.items(), engine.annotate_notes(notes), strict=True):
            counts.add(gold, answer, links=gold.links_complete or setting == "pairs")
    return Evaluation(corpus.name, len(documents), scores, trained_on)


def only_times(documents: Iterable[Document]) -> bool:
    """Whether the time stage alone can be scored, so that no parser is needed."""
    return not any(document.events or document.links for document in documents)


def parts_trained_on(runtime: Runtime, corpus: Corpus) -> list[str]:
    """The parts of a model that learnt from this corpus, or from the shipped one if some of its notes are here."""
    identities = {corpus.record().identity, *([SHIPPED] if _has_shipped_notes(corpus.documents) else [])}
    return [name for name, part in runtime.model.parts.items() if any(it.identity in identities for it in part.corpora)]


def _has_shipped_notes(documents: Sequence[Document]) -> bool:
    return any(it.where and Path(it.where).resolve().is_relative_to(SHIPPED_CORPUS) for it in documents)


def _within_reach(gold: Document, only: str | None) -> Document:
    """The gold without the answers of stages that the engine does not run."""
    if only in (None, "relations"):
        return gold
    gold = gold.copy()
    gold.links = []
    for event in gold.events if only != "timeline" else ():
        event.date = event.day = event.likely_day = None
    if only == "times":
        gold.events, gold.layers = [], gold.layers - {"events"}
    return gold
