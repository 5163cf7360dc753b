"""Reading i2b2, brat, TimeML, XMI and Anafora."""

import datetime

import pytest

from tr_engine.errors import InputError
from tr_engine.formats import ReadOptions, read, read_corpus
from tr_engine.formats.writing import FileWriter

I2B2 = """<?xml version="1.0" encoding="UTF-8" ?>
<ClinicalNarrativeTemporalAnnotation>
<TEXT><![CDATA[
05/06/2012
Café I&D for Crohn &apos;s
]]></TEXT>
<TAGS>
<EVENT id="E0" start="17" end="20" text="I&D" modality="PROPOSED" polarity="NEG" type="TREATMENT" />
<EVENT id="E1" start="25" end="38" text="Crohn &apos;s" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<EVENT id="E2" start="1" end="4" text="rash" modality="FACTUAL" polarity="POS" type="PROBLEM" />
<TIMEX3 id="T0" start="1" end="11" text="05/06/2012" type="DATE" val="2012-05-06" mod="NA" />
<TLINK id="Sectime0" fromID="E0" fromText="I&D" toID="Admission" toText="" type="AFTER" />
<TLINK id="TL1" fromID="E0" fromText="I&D" toID="E1" toText="" type="" />
<TLINK id="TL2" fromID="E0" fromText="I&D" toID="E7" toText="" type="BEFORE" />
<SECTIME id="S0" start="1" end="11" text="05/06/2012" type="ADMISSION" dvalue="2012-05-06" />
</TAGS>
</ClinicalNarrativeTemporalAnnotation>
"""
TIMEML = """<TimeML><DCT><TIMEX3 tid="t0" type="DATE" value="2015-09-10T08:00">x</TIMEX3></DCT>
<TEXT>😀 &amp; <!-- aside --><EVENT eid="e1" class="REPORTING">said</EVENT> <TIMEX3 tid="t1"
type="SET">daily</TIMEX3></TEXT>
<MAKEINSTANCE eiid="ei9" eventID="e1" polarity="NEG"/>
<TLINK lid="l1" eventInstanceID="ei9" relatedToTime="t0" relType="IBEFORE"/>
<TLINK lid="l2" timeID="t1" relatedToEventInstance="ei9" relType="INCLUDES"/>
<TLINK lid="l3" timeID="t1" relatedToTime="t0" relType="VAGUE"/></TimeML>"""
XMI = """<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
xmlns:custom="http:///webanno/custom.ecore">
<custom:EVENT xmi:id="2" sofa="1" begin="4" end="9" polarity="POS" contextualModality="HEDGED" eventType="N/A"/>
<custom:TIMEX3 xmi:id="3" sofa="1" begin="10" end="15" timex3Class="DATE" timexLink="4"/>
<custom:TIMEX3TimexLinkLink xmi:id="4" role="CONTAINS" target="2"/>
<cas:Sofa xmi:id="1" sofaID="_InitialView" sofaString="😀&#13;&#10;fever today"/></xmi:XMI>"""
ANAFORA = """<data><annotations>
<entity><id>1@e</id><span>0,10</span><type>DOCTIME</type><properties/></entity>
<entity><id>2@e</id><span>11,16;25,29</span><type>EVENT</type>
<properties><Type>N/A</Type><Polarity>NEG</Polarity><DocTimeRel>BEFORE</DocTimeRel></properties></entity>
<relation><id>1@r</id><type>TLINK</type>
<properties><Source>1@e</Source><Type>CONTAINS</Type><Target>2@e</Target></properties></relation>
</annotations></data>"""
BRAT_TEXT = "A man 😀\r\nwith chest and arm pain today; it eased."
BRAT = """T1\tSex 2 5\tman
T2\tSign_symptom 14 19;28 32\tchest pain
E1\tSign_symptom:T2
T3\tDate 33 38\ttoday
E2\tDate:T3
T4\tCoreference 40 42\tit
T5\tMood 43 48\teased
A1\tPOLARITY E1 MAYBE_NEG
R1\tIDENTICAL Arg1:E1 Arg2:T4
R2\tMODIFY Arg1:T1 Arg2:E1
R3\tBEFORE Arg1:E1 Arg2:E1
*\tOVERLAP E2 E1
"""


@pytest.fixture
def load(tmp_path):
    def document(files, encoding="utf-8", **options):
        for name, source in files.items():
            (tmp_path / name).write_bytes(source.encode(encoding))
        (found,) = read_corpus(tmp_path, ReadOptions(**options))
        return found

    return document


def links(document):
    return [(link.from_id, link.type, link.to_id) for link in document.links]


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")])
def test_i2b2(load, caplog, encoding, newline):
    document = load({"12.xml": I2B2.replace("\n", newline), "12.xml.txt": "the same text"}, encoding)
    assert (document.id, document.times[0].value, document.times[0].mod) == ("12", "2012-05-06", None)
    assert [(e.text, e.polarity, e.modality) for e in document.events] == [
        ("I&D", "NEG", "PLANNED"),
        ("Crohn &apos;s", "POS", "FACTUAL"),
    ]
    assert links(document) == [("E0", "AFTER", "ADMISSION")]
    for told in (
        "12.xml",
        "its text skipped: 1 (E2)",
        "untyped link skipped: 1 (TL1)",
        "dangling link skipped: 1 (TL2)",
    ):
        assert told in caplog.text
    written = FileWriter("i2b2").files(document)["12.xml"]
    assert '<TLINK id="Sectime0" fromID="E0" fromText="I&amp;D" toID="Admission"' in written
    assert I2B2.splitlines()[-3] in written


def test_i2b2_offsets_that_count_a_newline_which_is_not_there(load):
    assert load({"12.xml": I2B2.replace("CDATA[\n", "CDATA[")}).events[0].text == "I&D"


def test_timeml(load, caplog):
    document = load({"a.tml": TIMEML})
    assert (document.text, document.date) == ("😀 & said daily", datetime.date(2015, 9, 10))
    assert [(m.start, m.type) for m in document.mentions()] == [(4, "EVIDENTIAL"), (9, "FREQUENCY")]
    assert document.events[0].polarity == "NEG"
    assert links(document) == [("e1", "BEFORE", "DCT"), ("t1", "DURING_INV", "e1")]
    assert "unmapped label VAGUE skipped: 1 (l3)" in caplog.text


def test_a_file_with_no_links_leaves_them_to_be_found(load):
    document = load({"a.tml": '<!DOCTYPE TimeML SYSTEM "TimeML.dtd"><TimeML><EVENT eid="e1">Fell</EVENT></TimeML>'})
    assert [document.has(layer) for layer in ("times", "events", "links")] == [True, True, False]


def test_anafora_with_the_scheme_of_timeml(load, shared_data):
    source = (shared_data / "formats" / "anafora" / "wsj_0106.TimeML.gold.completed.xml").read_text()
    document = load({"wsj.TimeML.xml": source, "wsj": "x" * 2000})
    assert (document.date, len(document.events), len(document.links)) == (datetime.date(1989, 11, 2), 16, 11)
    assert links(document)[0] == ("2@e@wsj_0106@gold", "BEFORE", "DCT")


def test_xmi_counts_utf16_units(load):
    document = load({"a.xmi": XMI})
    assert [mention.text for mention in document.mentions()] == ["fever", "today"]
    assert (document.events[0].type, document.events[0].modality) == (None, "POSSIBLE")
    assert links(document) == [("t3", "DURING_INV", "e2")]


def test_anafora(load):
    with pytest.raises(InputError, match="keeps the text apart"):
        load({"n.Temporal.gold.completed.xml": ANAFORA})
    document = load({"n": "2010-05-17 chest and arm pain"})
    assert document.date == datetime.date(2010, 5, 17)
    assert document.events[0].extra == {"fragments": [[11, 16], [25, 29]], "doc_time_rel": "BEFORE"}
    assert links(document) == [("DCT", "DURING_INV", "2@e")]


@pytest.mark.parametrize("text", [BRAT_TEXT, BRAT_TEXT.replace("\r", "")])
def test_brat(load, caplog, text):
    document = load({"a.txt": text, "a.ann": BRAT})
    assert [(e.text, e.type, e.polarity, e.modality) for e in document.events] == [
        ("chest and arm pain", "PROBLEM", "NEG", "POSSIBLE"),
        ("it", "PROBLEM", "POS", "FACTUAL"),
    ]
    assert links(document) == [("T2", "OVERLAP", "T4"), ("T2", "OVERLAP", "T3")]
    assert (document.coarse, document.links_complete) == (True, False)
    for told in ("unmapped type Mood skipped: 1 (T5)", "self-link skipped: 1 (R3)", "Sex 1, MODIFY 1"):
        assert told in caplog.text


def test_a_large_set_gives_nearby_pairs_only(load):
    spans = "".join(f"T{n}\tSign_symptom {5 * n} {5 * n + 4}\tache\n" for n in range(40))
    document = load({"a.txt": "ache " * 40, "a.ann": spans + "*\tOVERLAP " + " ".join(f"T{n}" for n in range(40))})
    assert {int(second[1:]) - int(first[1:]) for first, _, second in links(document)} == {1, 2, 3}


def test_a_users_mapping_replaces_entries_and_leaves_the_rest(load, tmp_path):
    mapping = "brat:\n  events: {Mood: OCCURRENCE, Sex: PROBLEM}\n  ignored: [Coreference]\n  coarse: false\n"
    document = load({"a.txt": BRAT_TEXT, "a.ann": BRAT, "map.yaml": mapping}, mapping=tmp_path / "map.yaml")
    assert [event.text for event in document.events] == ["man", "chest and arm pain", "eased"]
    assert not document.coarse
    with pytest.raises(InputError, match=r"map\.yaml: brat: unknown key event; did you mean events"):
        load({"map.yaml": "brat:\n  event: {}"}, mapping=tmp_path / "map.yaml")


def test_reports_stay_short_on_a_large_folder(tmp_path, caplog):
    for number in range(60):
        (tmp_path / f"{number}.tml").write_bytes(TIMEML.encode())
    assert len(read_corpus(tmp_path)) == 60
    assert len(caplog.messages) == 21
    assert caplog.messages[-1].endswith("VAGUE skipped: 60")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('<!DOCTYPE TimeML [<!ENTITY x SYSTEM "SECRET">]><TimeML><TEXT>&x;</TEXT></TimeML>', "never expanded"),
        ('<!DOCTYPE TimeML SYSTEM "SECRET"><TimeML><TEXT>&x;</TEXT></TimeML>', "never expanded"),
        ('<!DOCTYPE TimeML [<!ENTITY x "fever">]><TimeML a="&x;"/>', "never expanded"),
        ("<TimeML>" + "<a>" * 100 + "</a>" * 100 + "</TimeML>", "nested more than 100 deep"),
        ("<TimeML>" + "<a>" * 5000, "nested more than 100 deep"),
        ("<TimeML>\n<TEXT>a <fever </TEXT></TimeML>", "a.xml:2: not well-formed XML"),
        ("", "not well-formed XML"),
        ("<html/>", "is not i2b2, TimeML, XMI or Anafora"),
    ],
    ids=lambda value: value[:30],
)
def test_xml_that_is_refused(tmp_path, source, cause):
    (tmp_path / "secret.dtd").write_text('<!ENTITY x "fever">')
    (tmp_path / "a.xml").write_text(source.replace("SECRET", (tmp_path / "secret.dtd").as_uri()))
    (error,) = read(tmp_path / "a.xml")
    assert cause in str(error)
    assert "fever" not in str(error)


def test_e3c_xmi_gives_the_links_of_its_json_lines(shared_data):
    expected = {document.id: document for document in read_corpus(shared_data / "e3c-train.jsonl")}
    found = read_corpus(shared_data / "formats" / "e3c-xmi")
    assert sum(len(document.links) for document in found) == 2051
    for document in found:
        twin = expected[document.id]
        assert (document.text, document.date, sorted(links(document))) == (twin.text, twin.date, sorted(links(twin)))
        assert {(m.id, m.text, m.type) for m in document.mentions()} == {
            (m.id, m.text, m.type) for m in twin.mentions()
        }


def test_maccrobat_is_read_whole(shared_data):
    documents = read_corpus(shared_data / "maccrobat")
    assert len(documents) == 148
    assert sum(len(document.times) for document in documents) == 773
    assert all(document.coarse and not document.links_complete for document in documents)
