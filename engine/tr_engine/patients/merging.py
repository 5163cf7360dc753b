"""From a patient's chart to their timeline."""

from tr_engine.chart import Chart
from tr_engine.patients.annotating import annotated
from tr_engine.patients.entries import ADDED, timeline_of
from tr_engine.patients.history import PatientTimeline
from tr_engine.patients.joining import Joined
from tr_engine.patients.tasks import Merge
from tr_engine.runtime import Runtime
from tr_engine.support.notices import notify


def decide(runtime: Runtime, chart: Chart) -> Merge:
    """Every decision about a chart, with its items pinned."""
    return Merge(runtime, runtime.note(chart), [annotated(runtime, it) for it in chart.notes], chart)


def timeline_from(merge: Merge) -> PatientTimeline:
    """The timeline that follows from the decisions."""
    for item in merge.added:
        if not (item.entry or "").startswith(ADDED):
            notify(f"{item.where}: no entry is this row's item{', so one is added' if item.name else ''}")
    added = [it for it in merge.added if it.name]
    return timeline_of(merge.chart.id, Joined(merge.record, merge.occurrences), merge.occurrences, added)
