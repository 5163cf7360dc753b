"""What each interface and each output format costs, in CPU time, once it has warmed up.

python benchmarks/interfaces.py NOTES [COUNT]

NOTES is a file of notes, of which COUNT (40) are taken at even steps and dealt out five to a patient.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace

import spacy

from tr_engine import Engine, formats
from tr_engine.formats.writing import FILE_FORMATS, FileWriter
from tr_engine.views.note_formats import STREAM_FORMATS, stream_writer

SENTENCE = "Two days after her colectomy on 3/4/2020 she had a fever."


def cost(job: Callable[[], object]) -> float:
    """The least seconds of three runs."""
    runs = []
    for _ in range(3):
        began = time.process_time()
        job()
        runs.append(time.process_time() - began)
    return min(runs)


everything, count = formats.read_corpus([sys.argv[1]]), int(sys.argv[2]) if sys.argv[2:] else 40
notes = [replace(it, patient=str(at // 5)) for at, it in enumerate(everything[:: max(1, len(everything) // count)])]
engine, times_only, nlp = Engine.load(), Engine.load(only="times"), spacy.blank("en")
nlp.add_pipe("tr_engine")
INTERFACES: dict[str, Callable[[list], object]] = {
    "`annotate`": lambda some: [engine.annotate(it) for it in some],
    "`pipe`": lambda some: list(engine.pipe(some)),
    "`timeline`": engine.timeline,
    "`pipe`, only times": lambda some: list(times_only.pipe(some)),
    "the spaCy component, only times": lambda some: list(nlp.pipe(it.text for it in some)),
}
words, sentence = sum(len(it.text.split()) for it in notes), [replace(notes[0], text=SENTENCE)]
print("| Interface or format | Words a second | One sentence, ms |\n| --- | --- | --- |")
for name, run in INTERFACES.items():
    many, one = cost(lambda run=run: run(notes)), cost(lambda run=run: run(sentence))
    print(f"| {name} | {words / many:,.0f} | {1000 * one:.1f} |", flush=True)
annotated = list(engine.pipe(notes))
writers = {name: stream_writer(name).render for name in STREAM_FORMATS}
writers |= {name: FileWriter(name).files for name in FILE_FORMATS}
for name, write in writers.items():
    print(
        f"| writing {name} | {words / cost(lambda write=write: [write(it) for it in annotated]):,.0f} | |", flush=True
    )
