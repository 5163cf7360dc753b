import pytest

from tr_engine import Engine
from tr_engine.language.source import RuleError
from tr_engine.pack import Pack
from tr_engine.support import limits

pytestmark = pytest.mark.usefixtures("own_tasks")

SPAN, CHOICE = "dose r -> MASS\n  ", "mood r -> GOOD\n  "


# » stands where the caret should point.
@pytest.mark.parametrize(
    ("rules", "mend"),
    [
        ("link r -> BEFORE\n  when »e1.tpye is TEST", "did you mean e1.type?"),
        ("link r -> BEFORE\n  when e1.type is »TSET", "did you mean TEST?"),
        ("link r -> »BEFOR\n  when distance < 3", "did you mean BEFORE?"),
        ('»dosse r -> MASS\n  match "a"', "did you mean dose?"),
        ('dose r »MASS\n  match "a"', 'expected "->"'),
        ('dose r -> MASS, »either order\n  match "a"', "use one of always"),
        (SPAN + '»mtch "a"', "did you mean match?"),
        ('dose r -> MASS\n»mtch "a"', "did you mean match?"),
        ("»The patient was seen today.", "unknown kind of block the"),
        (SPAN + "match »Numbr", "did you mean Number?"),
        (SPAN + "match »tablet", 'write "tablet"'),
        (SPAN + "match »Tens.25", "Tens has no value 25"),
        (SPAN + 'match "a" »"b', "not closed"),
        (SPAN + "match »'a'", "double quotes"),
        (SPAN + 'match ("a" | "b"»', 'expected ")"'),
        (SPAN + "match Word»*", "Word{0,3}"),
        (SPAN + "match Word»{3,1}", "from its least to its most"),
        (SPAN + "match Word»{1,21}", "1 to 20"),
        (SPAN + "match »12..1", "low end"),
        (SPAN + 'match "day" »3', 'as in "12"'),
        (SPAN + 'match "a" »""', "matches nothing"),
        (SPAN + '»match "a"?', "no text at all"),
        (SPAN + "match »amout:Digits", "did you mean amount?"),
        (SPAN + 'match "a" -> »unit=kg', "unit is never kg"),
        (SPAN + 'match "a" -> »amount=two', "write it in digits"),
        ('phrase P\n  match "a" -> »widen=no', "widen is never no"),
        ("»dose r -> MASS\n  when amount < 3", "needs a match line"),
        (CHOICE + 'when shouts\n  »match "a"', "when and unless, not match"),
        (CHOICE + "when length »== 3", 'write "is"'),
        (CHOICE + "when length is »long", "is a number"),
        (CHOICE + "when »length has 3", "must be followed by is or <"),
        (CHOICE + "when »shouts is yes", "write it alone"),
        (CHOICE + 'when »left(N) has "a"', "left(2)"),
        (CHOICE + "when text has »Number", "word lists only"),
        (CHOICE + 'when shouts\n\n  # why\n\tand »txt has "a"', "did you mean text?"),
        (CHOICE + "when shouts\n  yes»", "text of an example"),
        (CHOICE + "when shouts\n»mood r -> BAD\n  when shouts", "already defined at my.tr:1"),
        ("»when shouts", "belongs under a header"),
        ("»words Empty", "is empty"),
        ('»words Word = "a"', "built in"),
        ('words Few = "a"\n  »"b"', "begin with |"),
        ("profile »nwes\n" + CHOICE + "when shouts", "did you mean news?"),
        ('»phrase Loop\n  match "a" Loop?', "uses itself"),
        ("»phrase Ones\n  match Number", "uses itself"),
        (SPAN + "»match (Word{20}){11}", f"{limits.PATTERN_TOKENS} tokens at most"),
        (SPAN + "match " + "(" * 12 + "»" + "(" * 5000 + '"a"' + ")" * 5012, "more than 12 deep"),
        (CHOICE + "when " + "not (" * 12 + "not »(shouts" + ")" * 13, "more than 12 deep"),
        (SPAN + "match »__import__ ", "unknown name"),
    ],
)
def test_a_mistake_has_its_place_and_its_mend(write_pack, rules, mend):
    above = rules.partition("»")[0].split("\n")
    (mistake,) = Pack.read(write_pack(rules.replace("»", "").encode())).mistakes
    assert (mistake.line, mistake.column) == (len(above), len(above[-1]) + 1)
    assert mend in mistake.message


def test_check_shows_every_mistake_of_every_file_under_a_caret(cli, write_pack):
    folder = write_pack('mood r -> GOOD\n\twhen lenght < 3\n  when (\ndose d -> MASS\n  match "a')
    (folder / "other.tr").write_text("mood s -> FAIR\n  when shouts\n")
    result = cli("check", folder)
    assert result.status == 1
    assert result.err.splitlines()[:3] == [
        f"{folder / 'my.tr'}:2:7: error: unknown fact lenght; did you mean length?",
        "     when lenght < 3",
        "          ^",
    ]
    assert "4 mistakes" in result.out
    with pytest.raises(RuleError) as raised:
        Engine.load(folder)
    assert len(raised.value.mistakes) == 4


def chain(count, body, order=list):
    phrases = [f"phrase P{n}\n  match {body.format(f'P{n - 1}') if n else 'Word'}\n" for n in range(count)]
    return "".join(order(phrases)) + f"dose r -> MASS\n  match P{count - 1}"


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("count", "body", "refusal"),
    [
        (300, "{0}", "nest more than"),
        (19, "{0} {0}", "tokens at most"),
        (19, "{0} | {0} | {0}", "use word lists"),
        (19, 'lower(~ | "a" ' * 11 + "{0}" + ")?" * 11, "nests more than"),
    ],
)
def test_phrases_past_a_limit_are_refused(write_pack, order, count, body, refusal):
    assert any(refusal in it.message for it in Pack.read(write_pack(chain(count, body, order))).mistakes)


def test_phrases_at_the_limits_run(doses):
    assert len(doses(chain(limits.PHRASE_NESTING, 'lower("x" | "y"? {0})'), "a b")) == 2


def test_a_wrong_folder_is_one_clear_line(cli, write_pack, tmp_path):
    folder = write_pack("")
    assert "no such folder" in cli("check", tmp_path / "absent").err
    assert "no .tr files" in cli("test", tmp_path).err
    assert "name the folder" in cli("check", folder / "my.tr").err
    (folder / "my.tr").write_bytes(b"#" * (limits.RULE_FILE_BYTES + 1))
    assert "split the file" in cli("check", folder).err
