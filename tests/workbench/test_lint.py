import pytest

from tr_engine.locations import SHIPPED_RULES

pytestmark = pytest.mark.usefixtures("own_tasks")


def messages(result):
    return [line.partition("my.tr:")[2] for line in result.err.splitlines() if line.startswith("/")]


def test_warnings_have_places_and_exit_0_unless_strict(cli, write_pack):
    folder = write_pack("""
        words Used = "a"
        words Spare = "b"
        phrase Idle
          match Spare
        words Opener = "The"
        words SentenceOpener = "Pt"
        mood first -> GOOD
          when shouts and text has Used
          yes a!
        mood second -> GOOD
          when text  has Used
          when shouts
        mood third -> BAD
          when shouts and text has Used
          yes a!
    """)
    result = cli("check", folder)
    assert messages(result) == [
        "2:1: warning: no rule uses Spare; use it or remove it",
        "3:1: warning: no rule uses Idle; use it or remove it",
        "5:1: warning: no rule uses Opener; use it or remove it",
        "10:1: warning: second repeats rule first (my.tr:7); remove one",
        "10:1: warning: second has no example; add a yes line",
        "13:1: warning: third repeats rule first (my.tr:7); that gives GOOD, so only one can decide",
    ]
    assert (result.status, cli("check", folder, "--strict").status) == (0, 1)


def test_rules_of_different_profiles_are_no_duplicates(cli, write_pack):
    rule = "profile {0}\nmood for_{0} -> GOOD\n  when shouts\n  yes a!\n"
    assert not cli("check", write_pack(rule.format("news") + rule.format("clinical"))).err


@pytest.mark.parametrize(
    ("condition", "can_hold"),
    [
        ("shouts and not shouts", False),
        ("length < 3 and length > 5", False),
        ("length > 2 and length < 3", True),
        ("length is 2 | 9\n  unless length > 1", False),
        ("length is none and length < 3", False),
        ("section is other and section is none", False),
        ("(section is other or shouts) and section is none", True),
        ('opener is "a" and opener is "b"', False),
        ('opener is "ab" | "c" and opener ends "b"', True),
        ('text is "a b" and text has "c"', False),
        ('text starts "a"\n  unless text has "a" | "b"', False),
        ('text has "a" | "c"\n  unless text has "a" | "b"', True),
        ('text has "a" and text has "b"', True),
        ('text has ""', False),
        ('left(1) has "due to"', False),
        ('left(2) has "due to"', True),
        (" and ".join(["(shouts or length < 3)"] * 60), True),
    ],
    ids=lambda value: str(value)[:50],
)
def test_conditions_that_cannot_hold(cli, write_pack, condition, can_hold):
    result = cli("check", write_pack(f"mood r -> GOOD\n  when {condition}\n  yes a"))
    assert (result.status, "can never apply" not in result.err) == (0, can_hold)


@pytest.mark.parametrize(
    ("example", "message"),
    [
        ("yes Take [5 mg.", "3:12: error: this [ is never closed"),
        ("no  Take 5] mg.", "3:13: error: this ] closes no span"),
        ("yes Take [5](PROBLME).", "3:12: error: unknown type PROBLME; did you mean PROBLEM?"),
        ("todo Take 5.", "3:8: error: put square brackets"),
        ("yes Take [5]. -> written=March", "3:7: error: written"),
    ],
)
def test_malformed_examples_are_errors(cli, write_pack, example, message):
    result = cli("check", write_pack(f"dose r -> MASS\n  match Digits\n  {example}\n  yes [5]"))
    assert result.status == 1
    assert messages(result)[0].startswith(message)


def test_init_copies_the_shipped_pack_and_never_overwrites(cli, tmp_path):
    folder = tmp_path / "deep" / "rules"
    assert cli("init", "--copy", folder).status == 0
    assert cli("check", folder).out == cli("check", SHIPPED_RULES).out
    (folder / "pack.yaml").write_text("# mine")
    for taken in (folder, folder / "pack.yaml"):
        result = cli("init", taken)
        assert (result.status, "nothing was changed" in result.err) == (1, True)
    assert (folder / "pack.yaml").read_text() == "# mine"
