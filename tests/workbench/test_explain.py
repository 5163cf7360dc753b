import json
import re
from uuid import uuid4

import pytest

from tr_engine import Document, Engine
from tr_engine.analysis.parsers import CachedParser
from tr_engine.cascade.examples import marked_document
from tr_engine.cascade.model import Model
from tr_engine.cascade.registry import all_tasks
from tr_engine.workbench.explaining import explain

STAY = "Bypass on 2017-04-26. She was extubated on POD 2 and walked the next day."
RULES = """
dose count -> COUNT
  match amount:Digits
  unless amount > 99
dose mass -> MASS
  match Digits "mg"
dose ward -> NONE
  match "ward" Digits
mood loud -> BAD, always
  when shouts
mood short -> GOOD
  when length < 3
  yes Fine.
mood bare -> GOOD
  when opener is "so"
  yes No.
mood wired -> BAD
  when pulse
profile news
mood newsy -> GOOD
  when shouts
"""


def test_with_no_marks_it_lists_the_answers_of_a_real_run(cli, engine):
    out, document = cli("explain", STAY).out, engine.annotate(STAY)
    assert document.links
    for time in document.times:
        assert f'"{time.text}" is {time.type} {time.value}, by {time.source}' in out
    assert all(link.source in out for link in document.links)


def test_a_span_gets_the_decisions_of_the_real_run(cli, engine):
    time = engine.annotate(STAY).times[-1]
    out = cli("explain", STAY.replace("the next day", "[the next day]")).out
    assert f'anchor: "the next day"\n  {time.anchor}, by {time.anchor_source}' in out
    assert f'{time.source} matches "the next day" as DATE' in out
    assert "    t.direction is after\n" in out


def test_the_facts_shown_are_those_that_the_real_run_met(cli, engine):
    text = "Date: 3/14/2024\nHere for a recheck after her visit on Friday."
    out = cli("explain", text, "--at", "Friday").out
    assert set(re.findall(r"^ +anchor (?:is )?(\w+)", out, re.M)) == {engine.annotate(text).times[-1].anchor}


@pytest.mark.parametrize(("text", "cue"), [("She denies any [fever].", "denies"), ("A possible [stroke].", "possible")])
def test_it_opens_with_the_cue_word(cli, text, cue):
    assert re.search(rf'because .*"{cue}', "\n".join(cli("explain", text).out.splitlines()[:4]))


def test_an_answer_that_a_constraint_changed_says_so(cli, write_pack):
    rule = 'day r -> time_after, always\n when text is "biopsy"\n'
    pack = write_pack(rule, "format: 2\nextends: shipped")
    out = cli("explain", "She had a [biopsy] on 3/9/2024.", "--date", "2024-03-01", "--rules", pack).out
    assert re.search(r"constraint not_after_writing gave \w+ in place of time_after: What has happened", out)


def test_a_missed_span_names_the_nearest_list_and_what_it_advises_works(cli, write_pack):
    out = cli("explain", "Take it for [two fortnihgt].", "--task", "time").out
    advice = re.search(r"the nearest list is \w+, with .fortnight.; try `(.*)`", out)[1]
    assert 'reads "two", then needs' in out
    pack = write_pack(advice, "format: 2\nextends: shipped")
    assert "is DURATION P4W" in cli("explain", "Take it for [two fortnihgt].", "--task", "time", "--rules", pack).out


def test_a_named_rule_that_applies_is_said_to(cli, write_pack):
    pack = write_pack("""
        time this_day -> DATE
          match "today" -> amount=0, unit=day
        direction stays -> equal, always
          when t.unit is day
    """)
    for name, fate in (("this_day", "and wins"), ("stays", "and decides")):
        assert fate in cli("explain", "Seen [today].", "--rules", pack, "--rule", name).out


def test_the_facts_of_a_pair_can_be_pasted_into_a_rule(cli, write_pack):
    sentence = 'The [pip-tazo infusion](TREATMENT), "held" (n.p.o.), caused [a rash](PROBLEM).'
    out = cli("explain", sentence, "--task", "relation").out
    facts = out.partition("  facts:\n")[2].splitlines()
    assert len(facts) > 50
    rule = (
        "link all_pasted -> BEFORE, overrides all\n"
        + "".join(f"  when {fact}\n" for fact in facts)
        + f"  yes {sentence}\n"
    )
    folder = write_pack("") / "rules"
    cli("init", "--copy", folder)
    (folder / "pasted.tr").write_text(rule, encoding="utf-8")
    assert cli("test", folder, "--rule", "all_pasted").out == "1 passed, 0 failed\n"


def test_the_svm_shows_its_weightiest_features(cli, write_pack):
    out = cli("explain", "[Fever](PROBLEM) after [surgery](TREATMENT).", "--rules", write_pack("")).out
    lines = out.partition("weightiest features")[2].splitlines()[1:9]
    weights = [abs(float(line.split()[0])) for line in lines]
    assert "by svm relation" in out
    assert weights == sorted(weights, reverse=True)
    assert any("after" in line for line in lines)


def test_a_pair_that_is_no_candidate_is_explained_as_such(cli):
    out = cli("explain", "[Fever] began." + " It rained." * 6 + " The [door] shut.", "--task", "relation").out
    assert 'relation: "Fever" and "door" (which a real run does not consider)' in out


def test_a_file_and_its_spans_are_picked_by_words_or_offsets(cli, tmp_path):
    path = tmp_path / "notes.jsonl"
    path.write_text("".join(json.dumps({"id": name, "text": STAY}) + "\n" for name in "ab"))
    assert "pick one with --id" in cli("explain", path).err
    by_words, by_offsets = (
        cli("explain", path, "--id", "b", "--task", "time", "--at", at) for at in ("pod 2", "43:48")
    )
    assert by_words.out == by_offsets.out
    assert by_words.out.startswith('"POD 2" is DATE 2017-04-28')


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt"], "absent.txt"),
        (["Seen [today."], "character 6"),
        (["Seen today.", "--at", "tomorrow"], "no such words"),
        (["Seen today.", "--rule", "no_such_thing"], "no rule called"),
    ],
)
def test_bad_input_is_one_clear_line(cli, arguments, message):
    result = cli("explain", *arguments)
    assert (result.status, result.out) == (1, "")
    assert message in result.err


@pytest.mark.parametrize("text", ["", " ", "[ ]", "[a] [b] [c]", "x[y]z", "[.] [😀]", "word " * 80])
def test_odd_text_is_explained_without_error(engine, text):
    document, marks = marked_document(text)
    rules = {rule.keyword: rule for rule in engine.runtime.pack.rules()}.values()
    assert explain(engine, document, marks)
    assert explain(engine, document, marks, tasks=all_tasks())
    assert explain(engine, document, marks, rules=list(rules)).count("\n  ") >= len(rules)


def test_the_text_is_never_cached(cli, monkeypatch):
    name, stored, parsed, parse = uuid4().hex, [], [], CachedParser.parse
    monkeypatch.setattr("tr_engine.support.cache.store", lambda kind, key, data: stored.append(data))
    monkeypatch.setattr(CachedParser, "parse", lambda self, notes: parsed.extend(notes) or parse(self, notes))
    assert "relation:" in cli("explain", f"Case {name} had a [scan] on [3/14].").out
    assert not any(name.encode() in data for data in stored)
    assert not any(name in note.document.text for note in parsed)


@pytest.mark.parametrize(
    ("name", "text", "fate"),
    [
        ("count", "Take 5.", 'matches "5" as COUNT, amount=5, and wins'),
        ("count", "Take 5 mg.", 'outranked by rule mass (my.tr:4), whose "5 mg" is longer'),
        ("count", "On ward 5.", 'blocked by rule ward (my.tr:6), which matches "ward 5"'),
        ("count", "Take 500.", "line 3 rules out `amount > 99`, but here `amount is 500`"),
        ("mass", "Take 5 ml.", 'line 5 reads "5", then needs `"mg"`, but finds "ml"'),
        ("ward", "On ward 5.", 'it blocks "ward 5"'),
        ("loud", "Ow!", "gives BAD (no data; always), and decides"),
        ("loud", "Ow.", "line 9 needs `shouts`, but here `not shouts`"),
        ("short", "Ow!", "outranked by rule loud (my.tr:8)"),
        ("bare", "So it goes.", "is gated: to decide it needs 75% of 5 cases, or a yes example that it fits"),
        ("wired", "Ow!", "it needs telemetry"),
        ("newsy", "Ow!", "pass --profile news"),
    ],
)
def test_what_became_of_a_rule_in_a_developers_own_task(own_tasks, write_pack, name, text, fate):
    engine = Engine.load(write_pack(RULES), Model(), only="times")
    rules = [rule for rule in engine.runtime.pack.rules() if rule.name == name]
    assert fate in explain(engine, Document("note", text), rules=rules)
