"""What merging costs: against annotating, as a patient's notes grow tenfold, and in memory as the patients do.

python benchmarks/patients.py [NOTES]

NOTES is a file of notes, which are dealt out ten to a patient. By default they are those of the shipped charts.
"""

import datetime
import sys
import time
import tracemalloc
from dataclasses import replace
from itertools import cycle, islice

from tr_engine import Corpus, Engine, formats
from tr_engine.chart import Chart
from tr_engine.patients import records
from tr_engine.patients.grouping import by_patient

FIRST_DAY = datetime.date(2015, 1, 1)
NOTES_A_PATIENT = 10
SIZES = (200, 2000)
#: The patients, and the notes of each, for which memory is measured.
COHORTS = ((3, 10), (30, 10), (3, 100))


def seconds(work):
    """The CPU time of some work, and its result."""
    started = time.process_time()
    result = work()
    return time.process_time() - started, result


def dated(notes, count):
    """So many notes, a day apart. Those that come round again are pasted text."""
    return [
        replace(note, id=f"n{number}", date=FIRST_DAY + datetime.timedelta(number))
        for number, note in enumerate(islice(cycle(notes), count))
    ]


def merged(engine, notes, size):
    charts = (Chart.of(str(first), notes[first : first + size]) for first in range(0, len(notes), size))
    return [records.render(engine.timeline_of(chart)) for chart in charts]


def peak_megabytes(engine, notes, patients, size):
    """The most that Python holds, beside the engine, while patients' mixed notes are sorted and merged."""
    mixed = (replace(note, patient=f"p{number}") for note in notes[:size] for number in range(patients))
    tracemalloc.start()
    for chart in by_patient(mixed):
        records.render(engine.timeline_of(chart))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def main(paths):
    engine, dating = Engine.load(), Engine.load(only="timeline")
    shipped = [note for chart in Corpus.load("shipped").charts for note in chart.notes]
    notes = formats.read_corpus(paths) if paths else shipped
    notes = dated(notes, len(notes))
    merged(engine, list(engine.pipe(notes[:NOTES_A_PATIENT])), NOTES_A_PATIENT)

    annotating, annotated = seconds(lambda: list(engine.pipe(notes)))
    both, _ = seconds(lambda: merged(engine, notes, NOTES_A_PATIENT))
    merging, _ = seconds(lambda: merged(engine, annotated, NOTES_A_PATIENT))
    print(f"annotate, {len(notes)} notes: {annotating:.2f} s")
    print(f"timeline from raw notes: {both:.2f} s, {both / annotating:.2f} of that")
    print(f"timeline from annotated notes: {merging:.2f} s, {merging / annotating:.2f} of that")

    many = list(dating.pipe(dated(shipped, max(SIZES))))
    few, most = (seconds(lambda size=size: merged(engine, many[:size], size))[0] for size in SIZES)
    print(f"merging one patient: {few:.2f} s for {SIZES[0]} notes, {most:.2f} s for {SIZES[1]}, {most / few:.1f} times")
    for patients, size in COHORTS:
        print(f"memory for {patients} patients of {size} notes: {peak_megabytes(engine, many, patients, size):.1f} MB")


if __name__ == "__main__":
    main(sys.argv[1:])
