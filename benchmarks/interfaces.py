"""What each interface and each output format costs, in CPU time, once it has met the notes' words.

python benchmarks/interfaces.py NOTES [COUNT]

NOTES is a file of notes, of which COUNT (40) are taken at even steps and dealt out five to a patient.
"""

import io
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import spacy

from tr_engine import Engine, formats
from tr_engine.formats.writing import FILE_FORMATS, FileWriter, Shape
from tr_engine.views import patient_formats
from tr_engine.views.note_formats import STREAM_FORMATS, stream_writer

SENTENCE = "Two days after her colectomy on 3/4/2020 she had a fever."
NOTES_A_PATIENT = 5

Job = Callable[[], object]


def cost(job: Job) -> float:
    """The least seconds of three runs."""
    runs = []
    for _ in range(3):
        began = time.process_time()
        job()
        runs.append(time.process_time() - began)
    return min(runs)


def interfaces(engine: Engine) -> dict[str, Callable[[list], object]]:
    """Each way to run the engine on some notes."""
    times_only, nlp = Engine.load(only="times"), spacy.blank("en")
    nlp.add_pipe("tr_engine")
    return {
        "`annotate`": lambda some: [engine.annotate(it) for it in some],
        "`pipe`": lambda some: list(engine.pipe(some)),
        "`timeline`": engine.timeline,
        "`pipe`, only times": lambda some: list(times_only.pipe(some)),
        "the spaCy component, only times": lambda some: list(nlp.pipe(it.text for it in some)),
    }


def writing(engine: Engine, notes: list) -> Iterator[tuple[str, Job]]:
    """The writing of the notes' results in each format, and nothing else."""
    annotated = list(engine.pipe(notes))
    timelines = engine.timeline(annotated)
    for name in (*STREAM_FORMATS, *FILE_FORMATS):
        write = FileWriter(name).files if name in FILE_FORMATS else stream_writer(name).render
        yield f"writing notes as {name}", lambda write=write: list(map(write, annotated))
    for name in patient_formats.FORMATS:
        if name in patient_formats.WHOLE_FORMATS:
            job = partial(patient_formats.write_whole, name, timelines, runtime=engine.runtime)
            yield f"writing timelines as {name}", lambda job=job: job(io.BytesIO())
        else:
            write = patient_formats.writer(name, Shape()).render
            yield f"writing timelines as {name}", lambda write=write: list(map(write, timelines))


def main(path: str, count: str = "40") -> None:
    """Print each row as soon as it is measured."""
    everything, engine = formats.read_corpus([path]), Engine.load()
    chosen = everything[:: max(1, len(everything) // int(count))][: int(count)]
    notes = [replace(it, patient=str(at // NOTES_A_PATIENT)) for at, it in enumerate(chosen)]
    words, sentence = sum(len(it.text.split()) for it in notes), [replace(notes[0], text=SENTENCE)]
    print("| Interface or format | Words a second | One sentence, ms |\n| --- | --- | --- |")
    for name, run in interfaces(engine).items():
        many, one = cost(partial(run, notes)), cost(partial(run, sentence))
        print(f"| {name} | {words / many:,.0f} | {1000 * one:.1f} |", flush=True)
    for name, job in writing(engine, notes):
        print(f"| {name} | {words / cost(job):,.0f} | |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
