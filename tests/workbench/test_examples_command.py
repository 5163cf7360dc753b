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


def test_a_span_that_another_rule_takes_is_a_warning(cli, write_pack):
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
    assert [line.partition("warning: ")[2] for line in result.out.splitlines() if "warning" in line] == [
        'bare passes, but in a real run "4" is blocked by rule ward (my.tr:11), which matches "ward 4"',
        'bare passes, but in a real run "5" is outranked by rule weighed (my.tr:9), whose "5 mg" is longer',
    ]
    assert (result.status, result.out.splitlines()[-1]) == (0, "4 passed, 0 failed")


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
