import operator
import re
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from tr_engine import Document
from tr_engine.cascade.firing import fire
from tr_engine.cascade.model import Model
from tr_engine.language.batch import Batch
from tr_engine.language.branches import DecisionList
from tr_engine.language.facts import Vocabulary
from tr_engine.language.parsing import parse
from tr_engine.language.predicates import compile_condition
from tr_engine.language.printing import show_condition, show_pattern
from tr_engine.language.source import RuleFile
from tr_engine.language.spans import SpanFinder
from tr_engine.pack import Pack
from tr_engine.runtime import Options, Runtime
from tr_engine.workbench.contradictions import contradiction
from tr_engine.workbench.failed_patterns import failed_match
from tr_engine.workbench.lint import review
from tr_engine.workbench.runs import Runner
from tr_engine.workbench.testing import try_example
from tr_learners.bitsets import mask_of

VALID = """words Mass
  mg = "mg" | "milligrams"
  g  = "g"
phrase Quantity
  match amount:Number ~? unit:Mass
  match "a" Mass.g -> amount=1, unit=g
# A comment.
dose weighed -> MASS, always
  match "take" [Quantity] !"/" | upper(drug:Word{1,2}) 00..59
  unless right(1) has "daily" | Mass or amount >= 9.5 and drug is not none
  yes  Take [5 mg]. -> amount=5, written=2024-03-01
  no   Take 5 mg daily.
profile news | clinical
mood glad -> GOOD
  when not (shouts or opener ends "x") and length < 7
  todo [Fine](PROBLEM) today
"""
PIECES = re.findall(r"\w+|\s+|.", VALID)
EXTRAS = ["\\", "\x00", "\x0c", "\u2028", "😀", "²", "٣", "9" * 40, "{0,20}", "NONE", "*", "\n  ", "\n"]
EDITS = st.tuples(st.integers(0, len(PIECES) - 1), st.integers(0, 2), st.sampled_from(["", *PIECES, *EXTRAS]))
SETTINGS = Pack.load().settings


def runtime_of(text):
    pack = Pack(Path(), structs.replace(SETTINGS, format=1), [RuleFile(Path("my.tr"), "my.tr", text, cached=False)])
    return Runtime(pack, Model(), None, Options())


@settings(max_examples=300)
@given(st.lists(EDITS, min_size=1, max_size=3))
def test_a_mutated_file_runs_or_gives_located_messages(own_tasks, engine, edits):
    pieces = list(PIECES)
    for at, removed, added in edits:
        pieces[at : at + removed] = [added]
    runtime = runtime_of("".join(pieces))
    pack = runtime.pack
    for mistake in review(pack):
        assert mistake.source_line == pack.files[0].lines[mistake.line - 1]
        assert 1 <= mistake.column <= len(mistake.source_line) + 1
        assert re.match(r"my\.tr:\d+:\d+: (error|warning): \S", str(mistake))
    if not pack.mistakes:
        note = runtime.note(Document("note", "Take 5mg or a g, ASA 05.\nFine today!"))
        runtime.finder(own_tasks.dose).find(note)
        lines = own_tasks.mood.instances(runtime, note)
        fire(own_tasks.mood, pack.rules("mood"), own_tasks.mood.batch(note, lines))
        runner = Runner(pack, Model(), engine.runtime.parser, Options())
        for rule, example in ((each, it) for each in pack.rules() for it in each.examples):
            remark = try_example(runner, rule, example).remark
            assert remark is None or remark.line >= example.line


# Each pattern comes with a regular expression for the same thing, over tokens that are one character long.
LEAVES = {'"a"': "[aA]", '"a b"': "[aA]b", "Word": "[aAb]", "Digits": "[17]", "1..5": "1", "Token": ".", "Punct": "-"}
LEAVES |= {'upper("a")': "A", "Few": "(?:b|b7|-)", 'ending("b")': "b"}
PATTERNS = st.recursive(
    st.sampled_from(list(LEAVES.items())),
    lambda inner: st.one_of(
        st.builds(lambda a, b: (f"({a[0]} {b[0]})", f"(?:{a[1]}{b[1]})"), inner, inner),
        st.builds(lambda a, b: (f"({a[0]} | {b[0]})", f"(?:{a[1]}|{b[1]})"), inner, inner),
        st.builds(lambda a, n: (f"({a[0]}{n})", f"(?:(?:{a[1]}){n})"), inner, st.sampled_from(["?", "{2}", "{0,2}"])),
        st.builds(lambda a: (f"(!{a[0]})", f"(?!{a[1]})"), inner),
    ),
    max_leaves=6,
)


@settings(max_examples=150)
@given(st.lists(PATTERNS, min_size=1, max_size=3), st.text("aAb17-", min_size=1, max_size=9))
def test_the_automaton_finds_what_a_regular_expression_does(own_tasks, patterns, letters):
    rules = "".join(f"dose r{n} -> MASS\n  match {it[0]} Token\n" for n, it in enumerate(patterns))
    runtime = runtime_of(f'words Few = "b" | "b 7" | "-"\n{rules}')
    assert not runtime.pack.mistakes
    note, size = runtime.note(Document("note", " ".join(letters))), len(letters)
    expected = {
        (f"r{n}", first, last)
        for n, (_, regex) in enumerate(patterns)
        for first in range(size)
        for last in range(first + 1, size + 1)
        if re.match(f"{regex}.(?=.{{{size - last}}}$)", letters[first:])
    }
    assert {(it.rule.name, it.first, it.last) for it in SpanFinder(runtime.pack.rules()).matches(note)} == expected
    for rule in runtime.pack.rules():
        assert (failed_match(rule, note, (0, 2 * size - 1)) is None) == ((rule.name, 0, size) in expected)
        pattern = rule.block.matches[0].pattern
        again = parse(f"phrase P\n  match {show_pattern(pattern)}").blocks[0].matches[0].pattern
        assert show_pattern(again) == show_pattern(pattern)


def has_run(words, run):
    return any(words[at : at + len(run)] == run for at in range(len(words)))


TESTS = {
    "flag": lambda it: it["flag"],
    "number is 1 | 2": lambda it: it["number"] in (1, 2),
    "number is none": lambda it: it["number"] is None,
    "number < 2": lambda it: it["number"] is not None and it["number"] < 2,
    "number >= 1.5": lambda it: it["number"] is not None and it["number"] >= 1.5,
    "label is a": lambda it: it["label"] == "A",
    "label is not B | none": lambda it: it["label"] not in ("B", None),
    "labels has A": lambda it: "A" in it["labels"],
    "labels is none": lambda it: not it["labels"],
    'word is "none"': lambda it: it["word"] == "none",
    "word is none": lambda it: it["word"] is None,
    "word is Few": lambda it: it["word"] == "b",
    'word starts "A"': lambda it: (it["word"] or "").startswith("a"),
    'word ends "b" | "ne"': lambda it: (it["word"] or "").endswith(("b", "ne")),
    'words is ""': lambda it: it["words"] == (),
    "words is Few": lambda it: it["words"] in (("b",), ("a", "c")),
    'words has "a b" | "c"': lambda it: has_run(it["words"], ("a", "b")) or "c" in it["words"],
    "words has Few": lambda it: has_run(it["words"], ("a", "c")) or "b" in it["words"],
    'words starts "a b"': lambda it: it["words"][:2] == ("a", "b"),
    "words ends Few": lambda it: it["words"][-1:] == ("b",) or it["words"][-2:] == ("a", "c"),
}
CONDITIONS = st.recursive(
    st.sampled_from(list(TESTS.items())),
    lambda inner: st.one_of(
        st.builds(lambda a: (f"(not {a[0]})", lambda it: not a[1](it)), inner),
        st.builds(
            lambda a, how, b: (f"({a[0]} {how} {b[0]})", lambda it: getattr(operator, f"{how}_")(a[1](it), b[1](it))),
            inner,
            st.sampled_from(["and", "and", "or"]),
            inner,
        ),
    ),
    max_leaves=6,
)
VALUES = {
    "flag": st.booleans(),
    "number": st.sampled_from([None, 0, 1, 1.5, 2, 3]),
    "label": st.sampled_from([None, "A", "B", "C"]),
    "labels": st.lists(st.sampled_from("AB"), max_size=2).map(tuple),
    "word": st.sampled_from([None, "none", "ab", "b"]),
    "words": st.lists(st.sampled_from("abc"), max_size=4).map(tuple),
}
FACTS = Vocabulary("plain")
for kind in VALUES:
    FACTS.fact(kind, kind)(lambda note, instance, kind=kind: instance[kind])


@settings(max_examples=200)
@given(CONDITIONS, st.lists(st.fixed_dictionaries(VALUES), min_size=4, max_size=12))
def test_bitset_predicates_agree_with_plain_python(own_tasks, condition, instances):
    written, reference = condition
    pack = runtime_of(f'words Few = "b" | "a c"\nmood r -> GOOD\n  when {written}').pack
    (rule,) = pack.rules()
    (shown,) = parse(f"mood r -> GOOD\n  when {show_condition(rule.block.conditions[0])}").blocks[0].conditions
    expected = sum(bool(reference(instance)) << place for place, instance in enumerate(instances))
    for tree in (rule.block.conditions[0], shown):
        assert compile_condition(tree, FACTS, pack.ruleset.find_words)(Batch(FACTS, None, instances)) == expected
        stub = SimpleNamespace(
            block=SimpleNamespace(conditions=[tree]), kind=SimpleNamespace(facts=FACTS), lists=pack.ruleset.find_words
        )
        assert mask_of(list(DecisionList([stub]).applying(None, it)) for it in instances) == expected
    rule.kind = replace(rule.kind, facts=FACTS)
    assert not (expected and contradiction(rule, pack))
