import pytest

from tr_engine import Corpus, Engine
from tr_engine.cascade.examples import marked_document
from tr_engine.formats.markup import parse_note
from tr_engine.relations.link_tasks import RELATION

STORY = """\
On [3/{day}/2020](t1 DATE 2020-03-{day}) she was [admitted](e1 OCCURRENCE) with [{problem}](e2 PROBLEM).
A [{test}](e3 TEST) was done. [{drug}](e4 TREATMENT) was [started](e5 OCCURRENCE) and [fluids](e6 TREATMENT) were given.
-> {links}
"""
LINKS = "t1 DURING_INV e1, e1 OVERLAP_AFTER e2, e1 BEFORE e3, e4 BEGUN_BY e5"


@pytest.fixture(scope="session")
def stories():
    """Ten small labelled notes that tell one story in different words."""

    def make(links=LINKS, header=""):
        words = zip(["fever", "pain", "cough"] * 4, ["scan", "biopsy"] * 5, ["Heparin", "Insulin"] * 5, strict=False)
        return [
            parse_note(header + STORY.format(day=11 + n, problem=problem, test=test, drug=drug, links=links), f"n{n}")
            for n, (problem, test, drug) in enumerate(words)
        ]

    return make


@pytest.fixture(scope="session")
def untrained():
    return Engine.load(only="relations", measure=False)


@pytest.fixture(scope="session")
def train(untrained):
    def run(documents, engine=untrained, **options):
        return engine.train(Corpus("stories", documents), stages=["relations"], **options)

    return run


@pytest.fixture(scope="session")
def fact_value(untrained):
    """The value of a fact for the pair that some markup is about."""

    def value(markup, name):
        document, marks = marked_document(markup)
        note = untrained.runtime.note(document)
        batch = RELATION.batch(note, RELATION.example_instances(untrained.runtime, note, marks))
        [found] = batch.column(RELATION.facts.find(name))
        return found

    return value
