import re
import signal
import subprocess
import sys
import threading

import pytest

pytestmark = pytest.mark.usefixtures("own_tasks")

DOSE = """words Mass
  mg = "mg"
phrase Quantity
  match amount:Number unit:Mass
dose r -> MASS
  match "take" Quantity "daily"?
  match "by" [Digits ~ "g"]
  unless right(1) has "/" or amount > 900
"""


@pytest.mark.parametrize(
    ("example", "reason"),
    [
        ("yes [Take 5 ml].", 'line 6 reads "Take 5", then needs `Mass` (in phrase Quantity), but finds "ml"'),
        ("yes [Take 5]", "but finds the end of the line"),
        ("yes [Give 5 mg].", 'line 6 must begin with `"take"`, but finds "Give"'),
        ("yes Up by [5 g].", 'line 7 reads "by 5", then needs `~`, but finds a space before "g"'),
        ("yes [Take 5 mg]/kg.", 'line 8 rules out `right(1) has "/"`, but here `right(1) is "/"`'),
        ("yes [Take 999 mg].", "but here `amount is 999`"),
        ("yes [Take 5 mg now].", 'line 6 matches "Take 5 mg", which does not mark "Take 5 mg now"'),
        ("yes [Take 5 mg] daily.", 'the rule matches "Take 5 mg daily", not "Take 5 mg"'),
        ("yes [Take 5 m]g.", "cut through a token"),
        ("yes [Take 5 mg]. -> amount=6", "it gives amount=5, not 6"),
        ("yes [Take 5 mg]. -> drug=x", "it gives no drug"),
        ("no  Take 5 mg.", 'the rule matches "Take 5 mg", and should not'),
        ("yes [Take 5 mg.", "never closed"),
    ],
)
def test_a_failed_span_example_names_the_first_token_or_condition(cli, write_pack, example, reason):
    result = cli("test", write_pack(f"{DOSE}  {example}\n  yes [take 1 mg]"))
    first, *_, last = result.out.splitlines()
    assert "my.tr:9:7: error: r: " in first
    assert reason in first
    assert (last, result.status) == ("1 passed, 1 failed", 1)


def test_a_failed_choice_names_the_first_condition_and_the_actual_value(cli, write_pack):
    rules = 'mood r -> GOOD\n  when length < 9\n  when opener is "so" and shouts\n  yes Oh good!\n  no So good!'
    out = cli("test", write_pack(rules)).out
    assert 'line 3 needs `opener is "so"`, but here `opener is "oh"`' in out
    assert "the rule applies, and should not" in out


def test_todos_never_fail_and_those_that_pass_are_listed(cli, write_pack):
    folder = write_pack(DOSE + "  todo [Take 5 mg].\n  todo [Take 5 ml].")
    result = cli("test", folder)
    assert result.status == 0
    assert "my.tr:9:8: note: r: this todo now passes" in result.out
    assert result.out.endswith("1 still to do, 1 to do and now passing\n0 passed, 0 failed\n")
    assert 'finds "ml"' in cli("test", folder, "--todo").out


def test_a_span_that_another_rule_takes_fails_unless_the_answer_is_the_same(cli, write_pack):
    rules = r"""
    dose bare -> COUNT
      match Digits
      yes On ward [4].
      yes Take [5] mg.
      yes \[sic\] POD#[2] \-> home
    dose same -> COUNT
      match Digits
      yes Take [2].
    dose weighed -> MASS
      match Digits "mg"
    dose ward -> NONE
      match "ward" Digits
    """
    result = cli("test", write_pack(rules))
    blocked, outranked = (line for line in result.out.splitlines() if ": error: bare: in a real run it " in line)
    assert 'blocked by rule ward (my.tr:11), which matches "ward 4"; add `, overrides ward` to its header' in blocked
    assert 'outranked by rule weighed (my.tr:9), whose "5 mg" is longer; add `, overrides weighed`' in outranked
    assert "warning: same: the answer is right, but the example proves nothing" in result.out
    assert (result.status, result.out.splitlines()[-1]) == (1, "2 passed, 2 failed")


@pytest.fixture
def site_test(cli, write_pack):
    return lambda rules, *more: cli("test", write_pack(rules, "format: 2\nextends: shipped"), *(more or ["--own"]))


@pytest.mark.parametrize(
    ("header", "rest"),
    [
        ("polarity r -> POS", 'when e.left(1) is "denies"\n yes She denies [fever].'),
        ("direction r -> before", 'when t.text is "tomorrow"\n yes Seen [tomorrow]. -> 2024-03-13, written=2024-03-14'),
        ("day r -> writing", 'when text is "ct"\n yes A [CT] was done on 3/4/2019. -> 2019-03-09, written=2019-03-09'),
        ("link r -> NONE", 'when between is "on"\n yes She was [intubated] on [3/4].'),
        ("time r -> DURATION", 'match "two days" -> amount=2, unit=day\n yes She fell [two days] later.'),
    ],
)
def test_a_rule_that_loses_its_example_fails_and_the_mend_that_is_named_works(site_test, header, rest):
    result = site_test(f"{header}\n {rest}")
    assert (result.status, "in a real run it" in result.out) == (1, True), result.out
    mend = re.search(r"add `(, overrides \w+)` to its header", result.out)[1]
    assert site_test(f"{header}{mend}\n {rest}").out == "1 passed, 0 failed\n"


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (
            'polarity r -> NEG\n when e.text is "table"\n yes The [table] is oak.',
            'no time or event is found at "table"',
        ),
        ("ending r -> time_after\n when dates is after\n yes No [fever] until 3/4/2019.", '"fever" is NEG PROBLEM'),
        ("direction r -> after\n when t.amount > 0\n yes Seen [3/4/2019].", '"3/4/2019" is absolute DATE'),
        ('day r -> heading, always\n when text is "ct"\n yes A [CT] was done.', "the note offers it no heading"),
        ('event r -> TEST\n match "monday"\n yes Seen on [Monday].', "no event overlaps a time"),
        ('polarity r -> NEG\n when e.text has "fever"\n no She has mild fever.\n', "and should not"),
        (
            'polarity r -> NEG, always\n when e.left(1) is "sans"\n yes Sans [fever]. -> colour=red',
            "no answer is called",
        ),
    ],
)
def test_a_rule_that_users_would_never_see_decide_fails_with_the_cause(site_test, rule, cause):
    result = site_test(rule)
    assert (result.status, cause in result.out) == (1, True), result.out


def test_a_mention_that_only_the_example_supplies_is_a_warning(site_test):
    rule = 'polarity r -> NEG\n when e.left(1) is "oak"\n yes An oak [table](PROBLEM).'
    assert 'warning: r: it passes only since the example supplies "table"' in (result := site_test(rule)).out
    assert (result.status, site_test(rule, "--own", "--strict").status) == (0, 1)


def test_a_site_hears_of_the_shipped_examples_that_it_changes_and_still_passes(site_test):
    result = site_test("polarity r -> POS, overrides all\n when e.cue has absent\n", "--file", "events/polarity")
    assert "your rule r (my.tr:1) gives this shipped example another answer" in result.out
    assert result.status == 0


def test_an_untouched_copy_passes_as_quietly_as_the_shipped_pack(cli, tmp_path):
    cli("init", "--copy", tmp_path / "copy")
    copy, shipped = (cli("test", *pack, "--file", "links/order") for pack in ([tmp_path / "copy"], []))
    assert (copy.status, copy.out) == (0, shipped.out)
    assert "warning" not in copy.out
    assert "warning" in cli("test", "--file", "links/order", "--all").out


def test_filters_and_a_filter_that_finds_nothing(cli, write_pack):
    folder = write_pack(DOSE + "  yes [Take 5 mg].")
    (folder / "other.tr").write_text("mood loud -> BAD\n  when shouts\n  yes quiet\n")
    assert cli("test", folder, "--file", "my").out == "1 passed, 0 failed\n"
    assert cli("test", folder, "--file", folder / "my.tr").out == "1 passed, 0 failed\n"
    assert cli("test", folder, "--rule", "loud").out.endswith("0 passed, 1 failed\n")
    assert "did you mean loud?" in cli("test", folder, "--rule", "lod").err
    assert cli("test", folder, "--file", "absent").status == 1


def test_a_rule_whose_layer_is_missing_is_skipped(cli, write_pack):
    result = cli("test", write_pack("mood r -> GOOD\n  when not pulse\n  yes Still."))
    assert result.out == "1 skipped for a missing layer\n0 passed, 0 failed\n"


def test_the_watch_goes_on_after_a_broken_rule(write_pack):
    rule = 'event r -> TEST\n  match "scan"\n  yes A [scan].\n'
    folder = write_pack(rule)
    line = [sys.executable, "-m", "tr_engine", "test", folder, "--watch"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        guard = threading.Timer(120, process.kill)
        guard.start()
        try:
            assert any("1 passed" in line for line in process.stdout)
            (folder / "my.tr").write_text(rule.replace("match", "mtch"))
            assert any("did you mean match?" in line for line in process.stdout)
            (folder / "my.tr").write_text(rule + "  no A pan.\n")
            assert any("2 passed" in line for line in process.stdout)
            process.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" not in process.stdout.read() and process.wait() in (0, 130)
        finally:
            guard.cancel()
            process.kill()
