import re

import pytest
from msgspec.structs import replace

from tr_engine.pack import Pack

pytestmark = pytest.mark.usefixtures("own_tasks")

RULES = """# A café's doses.
words Mass
  mg = "mg" | "µg"
dose weighed -> MASS, always
  match amount:Digits "-"? unit:Mass
  when amount is not 0 and left(3) has "take" | "it's"
  yes  Take [5 µg]. -> amount=5
  yes  It's [6-mg].
       -> unit=mg
  no   Take 0 mg.
"""
KEYWORDS = r"\b(words|dose|always|match|when|is not|and|has|yes|no)\b(?= |\n)"


@pytest.mark.parametrize(
    "saved",
    [
        RULES.encode(),
        RULES.encode("utf-8-sig"),
        RULES.encode("utf-16"),
        RULES.encode("cp1252"),
        RULES.replace("\n", "\r\n").encode(),
        RULES.replace("\n", "\r").encode(),
        RULES.replace("\n", "  \n\n").encode(),
        RULES.replace(" ", "\t").encode(),
        RULES.replace(" ", "\u00a0").encode(),
        RULES.replace("->", "→").encode(),
        RULES.replace("-", "–").replace("'", "’").encode("cp1252"),
        re.sub('"(.*?)"', r"“\1”", RULES).encode(),
        re.sub("(?m)^ +", "", RULES).encode(),
        re.sub("(?m)^", "    ", RULES).encode(),
        re.sub(KEYWORDS, lambda word: word[0].upper(), RULES).replace("MASS", "Mass").encode(),
    ],
    ids=lambda saved: str(len(saved)),
)
def test_a_rule_file_means_the_same_however_it_was_saved(cli, write_pack, saved):
    folder = write_pack(saved)
    assert cli("check", folder).out == "1 rule in 1 file: no mistakes, no warnings\n"
    assert cli("test", folder).out == "3 passed, 0 failed\n"
    assert Pack.load(folder).rules()[0].label == "MASS"


@pytest.mark.parametrize(
    "settings",
    [
        "gate:\n  accuracy: 0.8\n  cases: 3",
        "gate:\r\n\taccuracy: 80%\r\n\tcases: 3\r\n".encode("utf-16"),
        "---\nGate:\n  Accuracy: 0,8\n  CASES: “3”\ncorpus:\n".encode("utf-8-sig"),
        "gate: {accuracy: .8, cases: 3}  # stricter",
        "gate:\n\u00a0\u00a0accuracy:\u00a080 %\n  cases : 3",
    ],
)
def test_settings_mean_the_same_however_they_were_typed(write_pack, settings):
    pack = Pack.load(write_pack(RULES, settings))
    assert (pack.gate.accuracy, pack.gate.cases) == (0.8, 3)
    assert len(pack.settings.relations) == 12


@pytest.mark.parametrize("settings", [None, "", "# nothing yet\n", "gate:\n"])
def test_what_is_left_out_is_as_shipped(write_pack, settings):
    assert Pack.load(write_pack(RULES, settings)).settings == replace(Pack.load().settings, format=1)


@pytest.mark.parametrize(
    ("settings", "place", "cause"),
    [
        ("gate:\n  cases: 3\n  Cases: 9", "3:3", "cases is already set on line 2"),
        ("gate:\n  cases: 3\ngate:\n  accuracy: 0.9", "3:1", "gate is already set on line 1"),
        ("gate:\n  accuracy: 75", "2:3", "as in 75%"),
        ("gate:\n  accuracy: nan", "2:3", "as in 75%"),
        ("gate:\n  cases: five", "2:3", "a whole number"),
        ("gate:\n  acuracy: 0.8", "2:3", "did you mean accuracy?"),
        ("\ngates:\n  cases: 3", "2:1", "did you mean gate?"),
        ("gate:\n  cases:3", "1:1", "a space after the colon"),
        ("gate:\n  cases: 3\n accuracy: 1", "3:2", "check the indents"),
        ("gate:\n\tcases: 3\n  accuracy: 1", "3:3", "no tabs"),
        ("gate = 3", "1:1", "such as `gate:`"),
        ("relations:\n  A: {inverse: B, merge: A}", "2:7", "B, which is no relation"),
        ("relations:\n  SAME: {inverse: SAME, merge: SAM}", "2:25", "did you mean SAME?"),
        ("one_day_types: [TESTS]", "1:1", "did you mean TEST?"),
        ("histories: [narative]", "1:1", "did you mean narrative?"),
        ("relations:\n  A: {inverse: A, merge: A}\n  B: {inverse: B, merge: A, means: [soon]}", "3:29", "comparisons"),
        ("relations:\n  A: {inverse: A}", "2:3", "merge"),
        ("event_types: &a [*a]", "1:18", "no alias"),
        ("gate: " + "[" * 500, "1:15", "at most 8 levels"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_in_the_settings_has_its_place_and_cause(cli, write_pack, settings, place, cause):
    result = cli("check", write_pack(RULES, settings))
    assert result.status == 1
    assert f"pack.yaml:{place}: error:" in result.err
    assert cause in result.err


def test_settings_under_another_name_are_not_passed_over(cli, write_pack):
    folder = write_pack(RULES)
    (folder / "pack.yml").write_text("gate: {cases: 1}")
    assert "rename this file" in cli("check", folder).err
