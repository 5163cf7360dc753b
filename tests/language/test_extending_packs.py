"""Packs on top of packs."""

import pickle
import re

import pytest

from tr_engine import Document, Engine
from tr_engine.cascade.model import Model
from tr_engine.language.words import ENGINE_WORDS
from tr_engine.locations import SHIPPED_CORPUS
from tr_engine.pack import Pack
from tr_engine.workbench.reference import declared_words

BELOW = """
words Drug = "aspirin" | "heparin"
words Mass
  mg = "mg" | "mgs"
  g  = "g"
phrase Few
  match "one" -> value=1
  match "two" -> value=2
dose weighed -> MASS
  match amount:(Digits | Few) unit:Mass
dose named -> COUNT
  match Drug
dose grams -> COUNT
  match "per" Mass.g
dose ward -> NONE
  match "ward" Digits
mood calm -> GOOD
  when text has "calm"
mood sore -> BAD
  when text has "sore"
"""


@pytest.fixture(scope="module")
def below(own_tasks, write_pack):
    return write_pack(BELOW)


@pytest.fixture(scope="module")
def site(write_pack, below):
    return lambda rules, settings="": write_pack(rules, f"extends: {below}\n{settings}")


@pytest.fixture(scope="module")
def spans(own_tasks):
    def find(rules, text):
        runtime = Engine.load(rules, Model(), measure=False).runtime
        found = runtime.finder(own_tasks.dose).find(runtime.note(Document("note", text)))
        return {text[span.start : span.end]: span.captures.get("unit", span.rule.name) for span in found}

    return find


@pytest.mark.parametrize(
    ("edit", "text", "found"),
    [
        ('words Drug += "hipec" | "b 12"', "aspirin, B12", {"aspirin": "named", "B12": "named"}),
        ('words Drug-="Aspirin"', "aspirin, heparin", {"heparin": "named"}),
        ('words Mass += g = "gm"', "5 gm", {"5 gm": "g"}),
        ('words Mass.g += "gm"', "5 gm", {"5 gm": "g"}),
        ('words Mass +=\n  g = "gm" | "mgs"\n  mg = "mil"', "5 mgs 6 mil", {"5 mgs": "g", "6 mil": "mg"}),
        ('words Mass -= "g" | "mgs"', "5 g, 6 mgs, 7 mg, per g", {"7 mg": "mg"}),
        ('words Mass -= mg = "mgs"', "5 g, 6 mgs", {"5 g": "g"}),
        ('phrase Few +=\n  match "a pair of" -> value=2', "a pair of g, one g", {"a pair of g": "g", "one g": "g"}),
        ('phrase Few += "three" -> value=3', "three g", {"three g": "g"}),
        ('phrase Few -=\n  match "one"  ->  value=1', "one g, two g", {"two g": "g"}),
        ("disable named, dose ward", "aspirin on ward 5 mg", {"5 mg": "mg"}),
        ("disable Few | Drug", "one g of aspirin", {}),
        ('disable Drug\nwords Drug = "tea"', "aspirin in tea", {"tea": "named"}),
        ('disable named\ndose named -> COUNT\n  match "tea"', "aspirin in tea", {"tea": "named"}),
        ('dose mine -> COUNT\n  match "5"', "5 mg", {"5 mg": "mg"}),
        ('dose mine -> COUNT, overrides weighed\n  match "5"', "5 mg, 6 mg", {"5": "mine", "6 mg": "mg"}),
        ('dose mine -> COUNT, overrides weighed\n  match "5"', "ward 5 mg", {}),
        ('dose mine -> COUNT, overrides named, ward, always\n  match "5"', "ward 5 mg", {"5": "mine"}),
        ('dose mine -> COUNT, overrides all\n  match "5"', "ward 5, 5 mg", {"5": "mine"}),
        ('dose mine -> NONE, overrides named\n  match "no" Drug', "no aspirin", {}),
    ],
)
def test_an_edit_changes_what_the_pack_below_finds(site, spans, edit, text, found):
    assert spans(site(edit), text) == found


def test_an_override_goes_first_whatever_the_figures_and_is_still_measured(own_tasks, below, site, moods):
    def answer(engine, text):
        return [(it["label"], it["source"].split()[1]) for it in own_tasks.mood.answers(*at(engine, text))]

    def at(engine, text):
        return engine.runtime, engine.runtime.note(Document("note", text))

    model = Engine.load(below, Model(), measure=False).train(moods, stages=["mood"]).runtime.model
    edit = 'mood mine -> GOOD, {}\n  when text has "sore" | "alert"'
    assert answer(Engine.load(site(edit.format("always")), model, only="times"), "sore") == [("BAD", "sore")]
    fresh = Engine.load(site(edit.format("overrides sore")), model, only="times")
    trained = fresh.train(moods, stages=["mood"])
    for engine in (fresh, trained, pickle.loads(pickle.dumps(trained))):
        assert answer(engine, "sore") == answer(engine, "alert") == [("GOOD", "mine")]
    first = trained.runtime.standings(own_tasks.mood)[0]
    assert (first.rule.name, first.tally.correct, first.tally.applied) == ("mine", 0, 19)


def test_packs_stack_in_order_and_each_is_read_once(cli, below, site, write_pack, spans, tmp_path):
    adds, removes = site('words Drug += "tea"'), write_pack('words Drug -= "tea" | "aspirin"')
    assert list(spans([adds, removes], "tea aspirin heparin")) == ["heparin"]
    both = write_pack("", f"extends: [{adds}, {site('disable weighed')}]")
    assert list(spans(both, "tea 5 mg")) == ["tea"]
    top = write_pack("dose x -> NONE\n match Drug")
    assert {rule.pack for rule in Pack.load([adds, top]).rules()} == {str(below), str(top)}
    (tmp_path / "linked").symlink_to(below)
    (tmp_path / "circle").symlink_to(tmp_path)
    assert list(spans(tmp_path, "heparin")) == ["heparin"]
    assert "6 rules in 3 files: no mistakes" in cli("check", adds, "--rules", removes).out


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ('words Drugs += "x"', "my.tr:1:1: error: there is no Drugs to change; did you mean Drug?"),
        ('words Drug = "x"', "my.tr:1:1: error: Drug is already defined at my.tr:1 in the pack"),
        ('dose named -> COUNT\n  match "x"', "`disable named` as well to replace it"),
        ('words Mass += "x"', "Mass gives each spelling a value"),
        ('words Drug += a = "x"', "Drug is a plain list"),
        ('words Few += "x"', "Few is another kind of block; write phrase"),
        ("words Drug += tea", "expected a word in quotes"),
        ('words Own, default b\n  a = "x"', "my.tr:1:20: error: Own has no value b"),
        ("phrase Few += Few", "Few uses itself"),
        ("disable nmed", "my.tr:1:9: error: there is no nmed to disable; did you mean named?"),
        ('dose a -> NONE, overrides wrd\n  match "x"', "my.tr:1:27: error: there is no dose rule called wrd; did you"),
        ('dose a -> NONE, overrides calm\n  match "x"', "calm is among the mood rules"),
        ('dose a -> NONE, overrides b\n  match "x"\ndose b -> NONE, overrides a\n  match "y"', "override each other"),
        ('dose a -> NONE\n  match lemma("x")', "dose rules run without a parser"),
    ],
)
def test_a_mistake_is_located(cli, site, edit, message):
    result = cli("check", site(edit))
    assert result.status == 1 and message in result.err


def test_taking_out_a_word_that_is_not_there_is_a_warning(site, caplog):
    Pack.load(site('words Drug -= "asprin"'))
    assert 'my.tr:1:1: warning: Drug has no "asprin" to take out; did you mean aspirin?' in caplog.text


def test_a_circle_or_a_missing_folder_is_located(cli, tmp_path):
    for name, other in ("ab", "ba", "cd"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "pack.yaml").write_text(f"format: 2\nextends: ../{other}\n")
    assert "pack.yaml:2:1: error: these packs extend each other" in cli("check", tmp_path / "a").err
    assert "pack.yaml:2:1: error: extends names" in cli("check", tmp_path / "c").err


def test_settings_and_corpora_add_up(site):
    folder = site("", "gate: {cases: 9}\nprofiles: {icu: Ours.}\nevent_types: [DEVICE]\ncorpus: [shipped, notes]")
    pack = Pack.load(folder)
    assert pack.corpora == [SHIPPED_CORPUS, folder / "notes"] and pack.gate.cases == 9
    assert {"icu", "clinical"} <= set(pack.settings.profiles) and {"DEVICE", "TEST"} <= set(pack.settings.event_types)


def test_init_starts_on_top_of_the_shipped_pack(cli, tmp_path):
    assert cli("init", tmp_path).status == 0 and len(list(tmp_path.iterdir())) == 2
    (tmp_path / "site.tr").write_text(
        'event brewed -> TREATMENT, overrides all\n  match lemma("give") [tag(NOUN | NNP)]'
    )
    note = Engine.load(tmp_path, only="events").annotate("The nurse gave tea. The nurse gave up.")
    assert [it.text for it in note.events if it.source == "rule brewed (site.tr:1)"] == ["tea"]


def test_the_shipped_pack_has_every_list_that_the_engine_reads():
    lacking = declared_words().keys() - Pack.load().ruleset.definitions.keys()
    assert lacking <= {"Tobacco"}  # the example plugin's, if a test has loaded it


def test_a_bare_pack_must_define_the_engines_lists_and_may_ignore_accents(cli, tmp_path):
    cli("init", "--bare", tmp_path)
    (tmp_path / "pack.yaml").write_text("format: 2\naccents: ignore\n")
    (tmp_path / "mois.tr").write_text('time mois -> DATE\n  match "février" year:1900..2099 -> month=2', "utf-8")
    note = Engine.load(tmp_path, only="times").annotate("Vu en fevrier 2020, FÉVRIER 2021 et fe\u0301vrier 2022.")
    assert [(it.text[-4:], it.value) for it in note.times] == [(it, f"{it}-02") for it in ("2020", "2021", "2022")]
    words = (tmp_path / "words.tr").read_text()
    name = next(name for name in ENGINE_WORDS if f"words {name} =" in words)
    (tmp_path / "words.tr").write_text(words.replace(f"words {name} = none", ""))
    result = cli("check", tmp_path)
    assert result.status == 1 and f"the engine needs the list {name};" in result.err


def page_blocks(page):
    return re.findall(r"^```(?:tr|yaml)(?: title=(\S+))?\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


def test_the_page_on_another_language_works(cli, root, tmp_path):
    cli("init", "--bare", tmp_path / "french")
    for name, text in page_blocks(root / "docs/another-language.md"):
        (tmp_path / name).write_text(text, "utf-8")
    assert "2 passed, 0 failed" in cli("test", tmp_path / "french").out


def test_the_edits_on_the_page_about_packs_apply_to_the_shipped_one(root, write_pack):
    pack = Pack.load(write_pack(page_blocks(root / "docs/packs.md")[0][1], "extends: shipped"))
    assert not pack.warnings and "strength" not in pack.words("Vital")
    assert "zepbound" in pack.words("TreatmentTerm.drug")


@pytest.mark.parametrize("line", ['words Month += 10 = "oktober"', "disable ago"])
def test_a_change_with_no_pack_below_names_extends(cli, write_pack, line):
    result = cli("check", write_pack(line))
    assert result.status == 1 and "write `extends: shipped` in pack.yaml" in result.err
