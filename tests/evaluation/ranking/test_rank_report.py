"""The text report, its filters, `--against` and `--watch`."""

import signal
import subprocess
import sys
import threading

import pytest

pytestmark = pytest.mark.usefixtures("own_tasks")


def test_the_report_opens_with_what_needs_attention_and_changes_no_file(rank, mood_pack, moods):
    files = [*mood_pack.iterdir(), *moods.iterdir()]
    before = [file.read_bytes() for file in files]
    result = rank(mood_pack)
    summary, table = result.out.split("\nmood\n")
    assert result.status == 0
    assert all(it in summary for it in ("stubborn (0/12)", "stubborn (-12)", "tired (3/6)", "sore_b (by sore_a)"))
    assert "calm 10 80% 49-94 17.2% 8" in " ".join(table.split())
    assert "No data, unproven: dizzy" in table
    assert "alert overrules calm in 2 cases" in table
    assert ([*mood_pack.iterdir(), *moods.iterdir()], [file.read_bytes() for file in files]) == (files, before)


def test_500_rules_fit_80_columns_and_a_terminal_shows_few_of_them(rank, write_pack, mood_rule, monkeypatch):
    words = ["calm", "sore", "tired", "absent"]
    names = [f"rule_{'long_' * (number % 12)}{number}" for number in range(500)]
    pack = write_pack("".join(mood_rule(name, "BAD", words[at % 4], example=False) for at, name in enumerate(names)))
    piped = rank(pack).out
    assert max(map(len, piped.splitlines())) <= 80
    assert {*names} <= {*piped.replace(",", " ").split()}
    assert "\x1b" not in piped
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert len((brief := rank(pack).out).splitlines()) < 50
    assert "367 more rules; --all shows them" in brief
    assert names[-2] in rank(pack, "--all").out


def test_a_named_rule_shows_its_cases_in_context(rank, mood_pack):
    wrong, right = rank(mood_pack, "--rule", "calm").out.split("Wrong: 2")[1].split("Right: 8")
    assert wrong.count("¶ [calm alert] ¶") == 2
    assert "gives GOOD, but the right answer is BAD; alert decides" in wrong
    assert right.count("[calm]") == 8
    rows = rank(mood_pack, "--rule", "SORE_*", "--format", "json").rows
    assert {name: len(row["cases"]) for name, row in rows.items()} == {"sore_a": 9, "sore_b": 9}


def test_a_note_cannot_act_on_the_terminal(rank, mood_pack, write_moods):
    out = rank(mood_pack, "--rule", "calm", corpus=write_moods({"calm \x1bc\x07": (4, 0)})).out
    assert "[calm \ufffdc\ufffd]" in out


def test_filters_by_file_and_task(rank, write_pack, mood_rule):
    pack = write_pack(mood_rule("calm", "GOOD", "calm") + 'dose mass -> MASS\n  match Digits "mg"\n')
    (pack / "other.tr").write_text(mood_rule("alert", "BAD", "alert"))
    assert list(rank(pack, "--task", "dose", "--format", "json").rows) == ["mass"]
    assert list(rank(pack, "--file", pack / "other.tr", "--format", "json").rows) == ["alert"]
    rows = rank(pack, "--file", "my", "--task", "mood", "--format", "json").rows
    assert {name: row["decided"] for name, row in rows.items()} == {"calm": 8}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--rule", "clam"], "there is no rule called clam; did you mean calm?"),
        (["--task", "mod"], "there is no task called mod; did you mean mood?"),
        (["--file", "mu.tr"], "did you mean my.tr?"),
        (["--task", "dose", "--rule", "calm"], "leave one of them out"),
        (["--against", "nowhere"], "nowhere: no such folder"),
        (["--corpus", "nowhere.jsonl"], "nowhere.jsonl"),
        (["-o", "nowhere/report.html"], "name a file in a folder that exists"),
    ],
)
def test_bad_input_gets_one_line(rank, mood_pack, arguments, message):
    result = rank(mood_pack, *arguments)
    assert (result.status, result.out) == (1, "")
    assert message in result.err


def test_a_report_is_private_and_replaces_no_other_file(rank, mood_pack, tmp_path):
    assert rank(mood_pack, "-o", tmp_path / "report.html").status == 0
    assert (tmp_path / "report.html").read_text().startswith("<!DOCTYPE html>")
    assert (tmp_path / "report.html").stat().st_mode & 0o077 == 0
    assert rank(mood_pack, "-o", mood_pack / "my.tr").status == 1
    assert (mood_pack / "my.tr").read_text().startswith("mood")


def test_against_lists_mended_and_broken_answers_and_fails_on_the_broken(rank, write_pack, mood_rule):
    calm = mood_rule("calm", "GOOD", "calm")
    old, better = write_pack(calm), write_pack(calm + mood_rule("alert", "BAD", "alert"))
    mended = rank(better, "--against", old)
    assert mended.status == 0
    assert "2 answers mended, 0 broken" in " ".join(mended.out.split())
    assert "was GOOD by calm, now BAD by alert" in mended.out
    broken = rank(old, "--against", better, "--format", "json")
    assert broken.status == 1
    assert [(it["pieces"][1], it["was"], it["gave"]) for it in broken.report["broken"]] == [
        ("calm alert", "BAD", "GOOD")
    ] * 2
    assert rank(old, "--against", better, "--allow-broken", "2").status == 0
    assert rank(old, "--against", old).status == 0


def test_against_pairs_spans_by_overlap(rank, write_pack, tmp_path):
    (tmp_path / "a.note").write_text("A [chest film](TEST), [ECG](TEST), [MRI](TEST), a scan lab and a bed.")
    old = write_pack('event a -> TEST\n  match "film" | "ecg" | "scan"\n')
    new = write_pack('event a -> TEST\n  match "chest film" | "mri" | "bed"\n')
    report = rank(new, "--against", old, "--format", "json", corpus=tmp_path).report
    assert {it["pieces"][1] for it in report["mended"]} == {"MRI", "scan"}
    assert {it["pieces"][1] for it in report["broken"]} == {"ECG", "bed"}


def test_the_watch_ranks_again_and_outlives_a_broken_rule(write_pack, no_model, tmp_path):
    (tmp_path / "a.note").write_text("For [two days](DURATION P2D).")
    rule = 'time stretch -> DURATION\n  match amount:Number "days" -> unit=day\n'
    pack = write_pack(rule)
    line = [sys.executable, "-m", "tr_engine", "rank", pack, "--corpus", tmp_path, "--model", no_model, "--watch"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        guard = threading.Timer(120, process.kill)
        guard.start()
        try:
            assert any("stretch" in line and "100%" in line for line in process.stdout)
            (pack / "my.tr").write_text(rule.replace("match", "mtch"))
            assert any("did you mean match?" in line for line in process.stdout)
            (pack / "my.tr").write_text(rule.replace("unit=day", "unit=week"))
            assert any("stretch" in line and " 0%" in line for line in process.stdout)
            process.send_signal(signal.SIGINT)
            assert process.wait() in (0, 130)
        finally:
            guard.cancel()
            process.kill()
