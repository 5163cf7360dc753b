import json
import shutil
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def smoking(root, tmp_path_factory, command):
    folder = shutil.copytree(root / "examples" / "smoking", tmp_path_factory.mktemp("own") / "smoking")
    return lambda *words, **options: command(*words, "--plugin", "smoking.py", cwd=folder, **options), folder


def test_check_test_and_rank_serve_a_new_task(smoking):
    run, _ = smoking
    assert run("check", "rules").returncode == 0
    assert "4 passed, 0 failed" in run("test", "rules").stdout
    rules = {it["name"]: it for it in json.loads(run("rank", "rules", "--format", "json").stdout)["rules"]}
    assert [rules["gave_up"][key] for key in ("task", "applied", "correct", "active")] == ["smoking", 6, 6, True]
    assert (rules["counts_packs"]["applied"], rules["counts_packs"]["correct"]) == (6, 5)


def test_rules_decide_first_and_the_trained_svm_takes_the_rest(smoking):
    run, _ = smoking
    assert "fitted: smoking" in run("train", "notes.csv", "--rules", "rules", "-o", "model").stderr
    text = "She has a cat. She never smoked. Her brother used to smoke."
    done = run("annotate", "-", "--rules", "rules", "--model", "model", "--format", "jsonl", stdin=text)
    answers = [(it["label"], it["source"].split(" (")[0]) for it in json.loads(done.stdout)["smoking"]]
    assert answers == [("NEVER", "rule never_began"), ("FORMER", "svm smoking")]


def test_explain_takes_a_new_task_by_name(smoking):
    run, _ = smoking
    assert "never_began" in run("explain", "[She never smoked.]", "--rules", "rules", "--task", "smoking").stdout
    assert "is smoking NEVER, by rule never_began" in run("explain", "She never smoked.", "--rules", "rules").stdout
    assert "did you mean smoking?" in run("explain", "Well.", "--rules", "rules", "--task", "smokng").stderr


def test_an_unknown_gold_label_is_refused_with_its_line(smoking):
    run, folder = smoking
    (folder / "bad.csv").write_text("text,smoking\nNever smoked.,NEVR\n")
    done = run("train", "bad.csv", "--rules", "rules", "-o", "unmade")
    assert done.returncode == 1
    assert "bad.csv:2" in done.stderr and "did you mean NEVER" in done.stderr


def test_without_its_plugin_the_keyword_is_a_mistake(smoking, command):
    done = command("check", smoking[1] / "rules")
    assert done.returncode == 1
    assert "unknown kind of block smoking" in done.stdout + done.stderr


def test_a_missing_plugin_is_one_clear_line(command):
    done = command("check", "--plugin", "absent.py")
    assert (done.returncode, done.stderr) == (1, "absent.py: no such plugin file\n")


def test_a_slip_in_a_plugin_is_one_clear_line(command, tmp_path):
    (tmp_path / "slip.py").write_text("x = 1\ny = (")
    done = command("check", "--plugin", tmp_path / "slip.py")
    assert done.returncode == 1 and done.stderr.startswith(f"{tmp_path / 'slip.py'}:2: the plugin cannot be loaded")


def test_a_pickled_engine_brings_its_plugin_to_a_new_process(smoking):
    send = "import smoking, pickle, sys, tr_engine; pickle.dump(tr_engine.Engine.load('rules'), sys.stdout.buffer)"
    use = "import pickle, sys; print(pickle.load(sys.stdin.buffer).annotate('Never smoked.').extra['smoking'][0])"
    sent = subprocess.run([sys.executable, "-c", send], cwd=smoking[1], capture_output=True, check=True)
    used = subprocess.run([sys.executable, "-c", use], cwd=smoking[1], input=sent.stdout, capture_output=True)
    assert b"NEVER" in used.stdout


SHOUTED = '''
from tr_engine.extend import facts_of

@facts_of("link").fact("shouted", "flag")
def shouted(note, pair):
    """The first is in capitals."""
    return pair.e1.mention.text.isupper()
'''
LOUD = """
link loud -> BEFORE
  when shouted
  yes  [COUGH](PROBLEM), [rash](PROBLEM)
  no   [cough](PROBLEM), [rash](PROBLEM)
"""


def test_an_added_fact_serves_rules_and_svms(tmp_path, command):
    (tmp_path / "shouting.py").write_text(SHOUTED)
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules" / "loud.tr").write_text(LOUD)
    (tmp_path / "notes").mkdir()
    for number in range(6):
        word, label = [("cough", "AFTER"), ("COUGH", "BEFORE")][number % 2]
        note = f"She had [{word}](e1 PROBLEM) and [rash](e2 PROBLEM).\n-> e1 {label} e2\n"
        (tmp_path / "notes" / f"{number}.note").write_text(note)
    own = ["--plugin", "shouting.py"]
    assert "2 passed, 0 failed" in command("test", "rules", *own, cwd=tmp_path).stdout
    training = ["train", "notes", "--stage", "relations", "--architecture", "features", "-o", "model"]
    assert command(*training, *own, cwd=tmp_path).returncode == 0

    events = [{"id": "a", "start": 8, "end": 13}, {"id": "b", "start": 18, "end": 22}]
    given = {"times": [], "events": [it | {"type": "PROBLEM"} for it in events], "links": [{"from": "a", "to": "b"}]}
    notes = "".join(json.dumps({"text": f"She had {word} and rash.", **given}) + "\n" for word in ("COUGH", "cough"))
    annotating = ["annotate", "-", "--model", "model", "--format", "jsonl"]
    lines = command(*annotating, *own, stdin=notes, cwd=tmp_path).stdout.splitlines()
    assert [json.loads(line)["links"][0]["type"] for line in lines] == ["BEFORE", "AFTER"]
    assert "uses the fact shouted" in command(*annotating, stdin=notes, cwd=tmp_path).stderr
