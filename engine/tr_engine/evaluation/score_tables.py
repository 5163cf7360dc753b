"""An evaluation as tables, and as plain data."""

from dataclasses import asdict
from typing import Any

from tr_engine.evaluation.counts import Counts
from tr_engine.evaluation.link_scores import LinkScores
from tr_engine.evaluation.report import Evaluation
from tr_engine.evaluation.scores import BANDS, Scores
from tr_engine.evaluation.tables import Cell, Table

_SETTINGS = {"text": "raw text", "mentions": "mentions given", "pairs": "pairs given"}
_MEASURES = {
    "times_span_f1": "time spans, F1",
    "times_value_f1": "time values, F1",
    "ri_value_recall": "relative and incomplete values, recall",
    "events_span_f1": "event spans, F1",
    "events_type_accuracy": "event types, accuracy",
    "negated_f1": "negated events, F1",
    "event_date_recall": "event dates, recall",
    "event_date_precision": "event dates, precision",
    "likely_date_recall": "event dates with guesses, recall",
    "day_recall": "days from the origin, recall",
    "day_precision": "days from the origin, precision",
    "likely_day_recall": "days with guesses, recall",
    "far_day_recall": "far days, recall",
    "far_day_precision": "far days, precision",
    "likely_far_day_recall": "far days with guesses, recall",
    "links_micro_f1": "links, micro F1",
    "links_macro_f1": "links, macro F1",
    "links_3way_f1": "links merged to three, F1",
    "links_closure_f1": "links under closure (i2b2), F1",
}
_NO_LINK = "no link"
_COMMONEST_ERRORS = 5


def score_tables(evaluation: Evaluation) -> list[Table]:
    """The measures in each setting; then labels, confusions and examples for given pairs."""
    measures = evaluation.measures
    rows: list[list[Cell]] = [
        [wording, *(found.get(name) for found in measures.values())]
        for name, wording in _MEASURES.items()
        if any(name in found for found in measures.values())
    ]
    notes = ["The model was trained on this corpus, so these scores flatter it."] if evaluation.trained_on else []
    if "pairs" in measures and "links_micro_f1" not in measures["text"]:
        notes.append("The gold links are a selection, so they are scored with pairs given only.")
    title = f"{evaluation.corpus}, {evaluation.documents} document{'s' * (evaluation.documents != 1)}"
    tables = [Table(title, ["measure", *map(_SETTINGS.__getitem__, measures)], rows, notes)]
    if (text := evaluation.scores.get("text")) and text.confidences:
        tables.append(_reliability_table(text))
    if (pairs := evaluation.scores.get("pairs")) and pairs.links.confusion:
        tables += link_tables(pairs.links, "pairs given")
    return tables


def _reliability_table(scores: Scores) -> Table:
    rows: list[list[Cell]] = [
        [f"{band / BANDS:.1f} to {(band + 1) / BANDS:.1f}", *figures] for band, figures in scores.reliability.items()
    ]
    return Table("Reliability of date_confidence, raw text", ["confidence", "events", "mean, %", "right, %"], rows)


def link_tables(links: LinkScores, setting: str) -> list[Table]:
    """Each label's scores, the confusion matrix, and the commonest errors with an example each."""
    counts = links.confusion.by_label()
    labels = sorted(counts, key=lambda label: (-counts[label].gold, label))
    by_label = Table(
        f"Links by label, {setting}",
        ["label", "gold", "given", "precision", "recall", "F1"],
        [[label, *_figures(counts[label]).values()] for label in labels],
    )
    heads: dict[str | None, str] = {label: str(number) for number, label in enumerate(labels, start=1)}
    columns = heads | ({None: "none"} if any(system is None for _, system in links.confusion) else {})
    matrix = Table(
        f"Confusion matrix, {setting}",
        ["gold", *columns.values()],
        [
            [f"{heads.get(gold, ''):>2} {gold or _NO_LINK}", *(links.confusion[gold, system] for system in columns)]
            for gold in [*labels, None]
            if any(wanted == gold for wanted, _ in links.confusion) or gold
        ],
        ["Rows are the gold labels; the numbered columns are the same labels, as given."],
    )
    errors = sorted(links.examples, key=lambda cell: -links.confusion[cell])[:_COMMONEST_ERRORS]
    rows: list[list[Cell]] = []
    for gold, system in errors:
        document, text, source = links.examples[gold, system][0]
        example = f"{text} ({document}{f', {source}' if source else ''})"
        rows.append([f"{gold or _NO_LINK} as {system or _NO_LINK}", links.confusion[gold, system], example])
    examples = Table(f"Commonest errors, {setting}", ["error", "count", "example"], rows)
    return [by_label, matrix, *([examples] if rows else [])]


def as_json(evaluation: Evaluation) -> dict[str, Any]:
    """Everything in an evaluation, for other programs."""
    text = evaluation.scores.get("text")
    return {
        "corpus": evaluation.corpus,
        "documents": evaluation.documents,
        "trained_on": evaluation.trained_on,
        "scores": evaluation.measures,
        "reliability": [
            {"from": band / BANDS, "events": events, "confidence": round(mean, 1), "right": round(right, 1)}
            for band, (events, mean, right) in (text.reliability.items() if text else ())
        ],
        "links": {setting: _links_json(it.links) for setting, it in evaluation.scores.items() if it.links.confusion},
    }


def _links_json(links: LinkScores) -> dict[str, Any]:
    closure = {name: round(getattr(links.closure, name), 1) for name in ("precision", "recall", "f1")}
    cells = [
        {
            "gold": gold,
            "system": system,
            "count": count,
            "examples": [example._asdict() for example in links.examples.get((gold, system), [])],
        }
        for (gold, system), count in links.confusion.most_common()
    ]
    return {
        "labels": {label: _figures(counts) for label, counts in sorted(links.confusion.by_label().items())},
        "closure": asdict(links.closure) | closure,
        "confusion": cells,
    }


def _figures(counts: Counts) -> dict[str, Cell]:
    shares = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return {"gold": counts.gold, "system": counts.system, **{name: round(it, 1) for name, it in shares.items()}}
