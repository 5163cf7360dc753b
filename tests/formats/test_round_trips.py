"""Whatever we write reads back as it was."""

import json
import re
import tempfile
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.document import Document, Event, Link, Offset, Origin, Time
from tr_engine.formats import read_corpus
from tr_engine.formats.jsonl import to_record
from tr_engine.formats.labels import MODALITIES, TIME_TYPES
from tr_engine.formats.writing import FILE_FORMATS, FileWriter
from tr_engine.views.note_formats import stream_writer

RELATIONS = (
    "SIMULTANEOUS OVERLAP BEFORE AFTER BEFORE_OVERLAP OVERLAP_AFTER DURING DURING_INV BEGINS BEGUN_BY ENDS ENDED_BY"
)
EVENT_TYPES = ["PROBLEM", "TEST", "TREATMENT", "CLINICAL_DEPT", "EVIDENTIAL", "OCCURRENCE"]
AWKWARD = ["\r\n", "\r", "\n", "\t", "é", "😀", "]]>", "&", "&amp;", "<EVENT ", "</TEXT>", '"', "\x0c", "\0", "\ufeff"]
AWKWARD += ["[", "]", "(", "\\", "\\n", "\n->", "\u2028", "\x85", "?>", "fever", " ", "3/14"]
pieces = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=3), max_size=4).map("".join)
days = st.none() | st.sampled_from(["2019-03-14", "XXXX-03-14"])


@st.composite
def documents(draw, overlapping=False):
    text, times, events = draw(pieces), [], []
    for number in range(draw(st.integers(0, 5))):
        start = draw(st.integers(0, len(text))) if overlapping else len(text)
        text += draw(pieces.filter(bool))
        span = start, len(text), text[start:]
        if draw(st.booleans()):
            value, mod = draw(days), draw(st.sampled_from([None, "APPROX"]))
            kind = draw(st.sampled_from(["relative", "incomplete"]))
            times.append(Time(f"t{number}", *span, draw(st.sampled_from(TIME_TYPES)), value=value, mod=mod, kind=kind))
        else:
            event = Event(f"e{number}", *span, draw(st.sampled_from([None, *EVENT_TYPES])))
            event.polarity, event.modality = draw(st.sampled_from(["POS", "NEG"])), draw(st.sampled_from(MODALITIES))
            event.date, event.end_date = draw(days), draw(days)
            events.append(event)
        text += draw(pieces)
    ends = st.sampled_from([mention.id for mention in times + events] + ["DCT", "ADMISSION"])
    triples = draw(st.lists(st.tuples(ends, ends, st.sampled_from([None, *RELATIONS.split()])), max_size=6))
    return Document(
        draw(st.sampled_from(["note", "a.b", "../up", "a/b", "README", ".hidden", "é 😀", "x" * 300])),
        text,
        draw(st.none() | st.dates()),
        times,
        events,
        [Link(*triple) for triple in triples if triple[0] != triple[1]],
        layers={"times", "events", "links"},
        links_complete=draw(st.booleans()),
        extra=draw(st.sampled_from([{}, {"ward": "4 East, bed=2"}])),
    )


def content(document):
    """All but the ids of spans and links, whose shape a format prescribes."""
    record = to_record(document)
    names = {}
    for layer in ("times", "events"):
        for mention in record.get(layer, ()):
            name = mention.pop("id")
            names[name] = str(sorted(mention.items()))
    for link in record.get("links", ()):
        link.pop("id", None)
        link |= {end: names.get(link[end], link[end]) for end in ("from", "to")}
    for layer in {"times", "events", "links"} & record.keys():
        record[layer] = sorted(str(sorted(item.items())) for item in record[layer])
    return record


def through(files):
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            assert Path(folder, name).resolve().parent == Path(folder).resolve()
            Path(folder, name).write_bytes(text.encode())
        (document,) = read_corpus(folder)
    return document


def as_other_tools_see(files):
    return {name: re.sub(r"<\?tr-engine .*", "", text) for name, text in files.items() if not name.endswith(".json")}


@given(documents(overlapping=True))
def test_json_lines(document):
    line = stream_writer("jsonl").render(document)
    assert len(line.splitlines()) == 1
    assert through({"notes.jsonl": line}) == document


@pytest.mark.parametrize("name", FILE_FORMATS)
@given(document=documents())
def test_file_formats(name, document):
    assert content(through(FileWriter(name).files(document))) == content(document)


@pytest.mark.parametrize("name", ["i2b2", "brat", "timeml"])
@given(document=documents(overlapping=True))
def test_overlapping_spans(name, document):
    assert content(through(FileWriter(name).files(document))) == content(document)


@pytest.mark.parametrize("name", ["i2b2", "brat", "timeml"])
def test_the_format_itself_holds_the_corpus(name, root):
    for document in read_corpus(sorted((root / "corpus").glob("*.note"))[:4]):
        back = through(as_other_tools_see(FileWriter(name).files(document)))
        assert back.text == document.text
        assert [(t.start, t.end, t.type, t.value) for t in back.times] == [
            (t.start, t.end, t.type, t.value) for t in document.times
        ]
        assert [(e.start, e.end, e.polarity) for e in back.events] == [
            (e.start, e.end, e.polarity) for e in document.events
        ]
        for found, link in zip(back.links, document.links, strict=True):
            merged = name == "i2b2" and found.type in ("BEFORE", "AFTER", "OVERLAP")
            assert found.type == link.type or merged or (name == "timeml" and "OVERLAP" in link.type)
        if name == "brat":
            assert [(e.type, e.date, e.modality) for e in back.events] == [
                (e.type, e.date, e.modality) for e in document.events
            ]


@pytest.mark.parametrize("name", ["i2b2", "brat", "timeml"])
def test_every_key_survives_and_still_names_the_same_mention(name):
    samples = {str: "2019-03-14", int: 0, float: 0.75, bool: False}
    time = Time("when", 0, 4, "POD4", "DATE", offset=Offset("surgery", 4, "drug"))
    drug = Event("drug", 5, 10, "Lasix", "TREATMENT", polarity="POS", modality="PLANNED", codes={"RxNorm": "4603"})
    verb = Event("verb", 11, 15, "held", polarity="NEG", modality="FACTUAL", objects=["drug"], reasons=["Why."])
    for mention in (time, drug):
        for field in fields(mention):
            for kind, sample in samples.items():
                if field.type == kind | None and getattr(mention, field.name) is None:
                    setattr(mention, field.name, sample)
    document = Document("n", "POD4 Lasix held", times=[time], events=[drug, verb], patient="p1")
    document.origin = Origin("admission", "verb", "2019-03-10")
    back = through(FileWriter(name).files(document))
    record = json.dumps(to_record(document), sort_keys=True)
    for old, new in zip(document.mentions(), back.mentions(), strict=True):
        record = record.replace(f'"{old.id}"', f'"{new.id}"')
    assert to_record(back) == json.loads(record)


@given(documents())
def test_i2b2_output_suits_a_scorer_that_reads_by_line(document):
    orders = {
        "EVENT": "id start end text modality polarity type",
        "TIMEX3": "id start end text type val mod",
        "TLINK": "id fromID fromText toID toText type",
    }
    (source,) = FileWriter("i2b2").files(document).values()
    links = [link for link in document.links if link.type and "DCT" not in (link.from_id, link.to_id)]
    for (tag, order), items in zip(orders.items(), (document.events, document.times, links), strict=True):
        lines = [line for line in re.split("[\r\n]", source) if f"<{tag}" in line]
        shape = f"<{tag} " + " ".join(f'{key}="[^"]*"' for key in order.split()) + " />"
        assert len(lines) == len(items)
        assert all(re.fullmatch(shape, line) and f'id="{tag[0]}' in line for line in lines)


def test_an_edit_in_another_tool_wins_over_the_extra_data(caplog):
    events = [Event("e1", 0, 6, "Stroke", "PROBLEM", polarity="POS", modality="FAMILY", date="2019-03-14")]
    writer = FileWriter("i2b2")
    source = writer.files(Document("n", "Stroke", events=events))["n.xml"]
    writer.close()
    assert "events.modality 1" in caplog.text
    (event,) = through({"n.xml": source.replace('modality="FACTUAL"', 'modality="POSSIBLE"')}).events
    assert (event.modality, event.date) == ("POSSIBLE", "2019-03-14")


@pytest.mark.parametrize("name", ["i2b2", "brat", "timeml"])
def test_a_layer_that_was_not_looked_for_stays_absent(name):
    back = through(FileWriter(name).files(Document("n", "3/14", times=[Time("t1", 0, 4, "3/14", "DATE")])))
    assert back.has("times")
    assert not back.has("events")


def test_markup_reports_what_it_cannot_hold(caplog):
    events = [Event("e1", 0, 10, "chest pain", source="svm"), Event("e2", 6, 10, "pain")]
    writer = FileWriter("markup")
    assert writer.files(Document("n", "chest pain", events=events)) == {"n.note": "-> layers=events\n[chest pain](e1)"}
    writer.close()
    assert "n.note: span that overlaps another not written, nor its links: 1 (e2)" in caplog.text
    assert "events.source 1" in caplog.text


@pytest.mark.parametrize("name", ["markup", "i2b2", "brat", "timeml"])
@pytest.mark.parametrize("layers", [set(), {"times"}, {"times", "events", "links"}])
def test_a_layer_that_nobody_looked_for_stays_absent(tmp_path, name, layers):
    times = [Time("t1", 5, 10, "today", "DATE")] if layers == {"times"} else []
    for file, source in FileWriter(name).files(Document("n", "Seen today.", times=times, layers=layers)).items():
        (tmp_path / file).write_bytes(source.encode())
    (back,) = read_corpus(tmp_path)
    assert {layer for layer in ("times", "events", "links") if back.has(layer)} == layers
