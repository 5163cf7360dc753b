"""From a patient's chart to their timeline."""

from tr_engine.chart import Chart
from tr_engine.patients.annotating import annotated
from tr_engine.patients.entries import timeline_of
from tr_engine.patients.history import PatientTimeline
from tr_engine.patients.joining import Joined
from tr_engine.patients.tasks import Merge
from tr_engine.runtime import Runtime
from tr_engine.support.notices import notify


def merge(runtime: Runtime, chart: Chart) -> PatientTimeline:
    """The timeline of a chart, with its items pinned."""
    merged = Merge(runtime, runtime.note(chart), [annotated(runtime, it) for it in chart.notes], chart)
    added = [it for it in merged.added if it.name]
    for item in merged.added:
        if not (item.entry or "").startswith("added:"):
            notify(f"{item.where}: no entry is this row's item{', so one is added' if item.name else ''}")
    return timeline_of(chart.id, Joined(merged.record, merged.occurrences), merged.occurrences, added)
