import pytest

WORDS = """
words Drug = "aspirin" | "folic acid"
words Mass
  mg = "mg" | "milligrams"
  g  = "g"
     | "grams"   # a continued line
phrase Quantity
  match amount:Number unit:Mass
  match "a" "gram" -> amount=1, unit=g
phrase Dozen
  match "a dozen" -> value=12
"""


@pytest.mark.parametrize(
    ("pattern", "text", "found"),
    [
        ('"folic acid"', "FOLIC\u00a0 Acid, folic, acid", ["FOLIC\u00a0 Acid"]),
        ('"pod#" Digits', "POD#2, pod # 3, pods 4", ["POD#2", "pod # 3"]),
        ('"#" ~ Digits', "#2 and # 3", ["#2"]),
        ('"#" !~ Digits', "#2 and # 3", ["# 3"]),
        ("1..12", "0 1 07 12 13 007", ["1", "07", "12"]),
        ("00..59", "5 05 59 60", ["05", "59"]),
        ("Decimal", "4.7 and 12,000 and 1.2.3", ["4.7"]),
        ("Digits", "4.7 and 12,000", ["12,000"]),
        ('"a" "b"? "c"', "a c, a b c, a b b c", ["a c", "a b c"]),
        ('"a" Word{0,2} "z"', "a z. a b c z. a b c d z", ["a z", "a b c z"]),
        ("Digits{2}", "1 2 3", ["1 2"]),
        ('"x" Punct Token', "x-1 x y z", ["x-1"]),
        ('"a" | "b" "c"', "a c b c", ["a", "b c"]),
        ('capital("may")', "May it, may it, MAY", ["May", "MAY"]),
        ('upper("or")', "to OR or Or", ["OR"]),
        ('lower("or")', "to OR or Or", ["or"]),
        ('ending("cillin" | "mycin")', "Oxacillin, cilli, vancomycin, pen", ["Oxacillin", "vancomycin"]),
        ('Digits !"%"', "5% of 6", ["6"]),
        ('"in" [Digits] "days"', "in 5 days, 6 days", ["5"]),
        ("LineStart Digits", "1 2\n3 4", ["1", "3"]),
        ("Digits LineEnd", "1 2\r\n3 4", ["2", "4"]),
        ("Mass.g", "5 mg, 5 grams, 5 g", ["grams", "g"]),
        ('"5" "mg"', "Take 5\n\nMg was low.", []),
        (r'"\"" Word', 'the "cure', ['"cure']),
    ],
)
def test_what_a_pattern_matches(doses, pattern, text, found):
    assert [it[0] for it in doses(f"{WORDS}\ndose r -> MASS\n  match {pattern}\n", text)] == found


@pytest.mark.parametrize(
    ("line", "text", "captures"),
    [
        ("Quantity", "twenty-five milligrams", {"amount": 25, "unit": "mg"}),
        ("Quantity", "2.5 g", {"amount": 2.5, "unit": "g"}),
        ("Quantity", "a gram", {"amount": 1, "unit": "g"}),
        ("Quantity -> unit=mg", "3 g", {"amount": 3, "unit": "mg"}),
        ("amount:Dozen", "a dozen", {"amount": 12}),
        ("drug:Drug", "Folic  Acid", {"drug": "folic acid"}),
        ('amount:Digits? "tabs"', "tabs", {}),
        ("drug:Drug [Quantity]", "aspirin 81 mg", {"drug": "aspirin", "amount": 81, "unit": "mg"}),
    ],
)
def test_what_a_pattern_captures(doses, line, text, captures):
    assert [it[2] for it in doses(f"{WORDS}\ndose r -> MASS\n  match {line}\n", text)] == [captures]


def test_conditions_see_captures_and_context(doses):
    rules = f"""{WORDS}
dose r -> MASS
  match drug:Drug? amount:Digits? unit:Mass
  when amount < 100
    or amount is none
  when drug is none or drug starts "asp"
  unless right(1) has "/"
"""
    text = "5 mg, 500 mg, 6 mg/kg, aspirin 7 g, folic acid 8 g, grams"
    assert [it[0] for it in doses(rules, text)] == ["5 mg", "mg", "aspirin 7 g", "8 g", "grams"]


def test_a_word_test_takes_a_captured_number(doses):
    assert doses('dose r -> MASS\n  match drug:Digits\n  when drug starts "1"', "15 25") == [("15", "r", {"drug": 15})]


def test_blockers_go_first_then_the_longest_then_the_leftmost(doses):
    rules = """
    dose pair -> COUNT
      match Digits Digits
    dose single -> COUNT
      match Digits
    dose ward -> NONE
      match "ward" Digits
    """
    assert [it[:2] for it in doses(rules, "1 2 3, ward 4 5")] == [("1 2", "pair"), ("3", "single"), ("5", "single")]


def test_more_context_settles_a_tie(doses):
    rules = 'dose bare -> COUNT\n  match Digits\ndose weighed -> MASS\n  match [Digits] "mg"'
    assert [it[1] for it in doses(rules, "1 mg, 2")] == ["weighed", "bare"]


def test_a_profile_line_limits_the_rules_below_it(doses):
    rules = 'profile news | narrative\ndose a -> MASS\n  match "a"\nprofile all\ndose b -> MASS\n  match "b"'
    assert [it[1] for it in doses(rules, "a b")] == ["b"]
    assert [it[1] for it in doses(rules, "a b", "news")] == ["a", "b"]


def test_a_value_may_be_spelt_like_a_keyword(doses):
    rules = """
    words Answer
      no-show = "missed"  # no example
              | "absent"
      and-so  = "thus"
      match   = "fit"
    dose r -> COUNT
      match drug:Answer
    """
    assert [it[2]["drug"] for it in doses(rules, "absent thus fit")] == ["no-show", "and-so", "match"]


def test_nested_repeats_do_not_take_exponential_time(doses):
    pattern = "Word{0,10} (" * 11 + "Word" + ")" * 11
    assert len(doses(f'dose r -> COUNT\n  match "go" {pattern}', "go " + "on " * 300)) == 1
