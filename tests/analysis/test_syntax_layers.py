import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.analysis.constituents import Constituents, constituents
from tr_engine.analysis.discourse import discourse
from tr_engine.analysis.parse import ROOT, Parse
from tr_engine.analysis.roles import roles
from tr_engine.errors import InputError


def words(note, *wanted):
    return [note.parse.lower.index(word) for word in wanted]


def test_coordination_hangs_on_its_first_member_and_shares_its_preposition(read):
    note = read("She fell prior to biopsy, scan and operation.")
    biopsy, scan, operation, word_and = words(note, "biopsy", "scan", "operation", "and")
    assert [note.parse.head[word] for word in (scan, operation, word_and)] == [biopsy, biopsy, operation]
    assert note.parse.marker(operation) == "prior to"


def test_heads_and_paths(read):
    text = "She had severe chest pain after the meal. It passed."
    note = read(text)
    had, pain, meal, passed = words(note, "had", "pain", "meal", "passed")
    assert note.parse.head_of(text.index("severe"), text.index(" after")) == pain
    assert note.parse.head_of(3, 4) is None
    assert note.parse.path(pain, meal) == ([pain], had, [meal])
    assert note.parse.path(pain, passed) is constituents(note).path(pain, passed) is None
    up, top, down = constituents(note).path(pain, meal)
    assert [node.label for node in (*up, top, *down)] == ["NN", "NP", "VP", "PP", "NP", "NN"]


@pytest.mark.parametrize(
    ("text", "word", "form"),
    [
        ("She will be seen in clinic.", "clinic", ("future", "simple", "passive", "will")),
        ("He had been vomiting blood.", "blood", ("past", "perfect_progressive", "active", None)),
        ("He has taken aspirin.", "aspirin", ("present", "perfect", "active", None)),
        ("She was intubated and transferred.", "transferred", ("past", "simple", "passive", None)),
        ("No fever.", "fever", ("none", "simple", "active", None)),
    ],
)
def test_verb_forms(read, text, word, form):
    note = read(text)
    assert note.parse.verb_form(*words(note, word)) == form


@given(st.data())
def test_projection_nests_even_where_arcs_cross(data):
    order = data.draw(st.permutations(range(data.draw(st.integers(1, 12)))))
    head, dep = [ROOT] * len(order), ["root"] * len(order)
    for place, word in enumerate(order[1:], 1):
        head[word] = order[data.draw(st.integers(0, place - 1))]
        dep[word] = data.draw(st.sampled_from(["nsubj", "obl", "case", "mark", "aux", "cop", "conj", "punct"]))
    pos = [data.draw(st.sampled_from(["NOUN", "VERB"])) for _ in order]
    places = sorted(order)
    trees = Constituents(Parse(places, places, pos, pos, pos, pos, head, dep, [0] * len(order)))
    for word in places:
        for node in trees.phrase(word).upwards():
            assert [each for child in node.children for each in range(child.first, child.last)] == places[
                node.first : node.last
            ]


@pytest.mark.parametrize(
    ("text", "predicate", "word", "role"),
    [
        ("She was discharged to a nursing home.", "discharged", "nursing", "A4"),
        ("He was transferred from the ward on Monday.", "transferred", "ward", "A3"),
        ("He was transferred from the ward on Monday.", "transferred", "monday", "AM-TMP"),
        ("The infection was treated with penicillin and rest.", "treated", "rest", "A2"),
        ("The ache is aggravated by exercise.", "aggravated", "exercise", "A0"),
        ("The fever resolved.", "resolved", "fever", "A1"),
        ("He had a clot that caused pain.", "caused", "clot", "A0"),
        ("The patient fell and broke her hip.", "broke", "patient", "A0"),
        ("The drug was stopped because of a rash.", "stopped", "rash", "AM-CAU"),
        ("Her admission to the hospital was brief.", "admission", "hospital", "A4"),
        ("We operated to stop the bleeding.", "operated", "bleeding", "AM-PRP"),
        ("He walked slowly.", "walked", "slowly", "AM-MNR"),
        ("He fell. She called.", "fell", "she", None),
    ],
)
def test_roles(read, text, predicate, word, role):
    note = read(text)
    assert roles(note).role(*words(note, predicate, word)) == role


@pytest.mark.parametrize(
    ("text", "one", "other", "sense", "explicit"),
    [
        ("After the fever resolved, he went home.", "went", "fever", "succession", True),
        ("She ate before she fainted.", "ate", "fainted", "precedence", True),
        ("He fell while he was shaving.", "fell", "shaving", "synchrony", True),
        ("He has coughed since he moved.", "coughed", "moved", "succession", True),
        ("We waited since he was stable.", "waited", "stable", "cause", True),
        ("The pain eased but the fever persisted.", "pain", "fever", "contrast", True),
        ("She should call if she bleeds.", "call", "bleeds", "condition", True),
        ("Although he ate, he lost weight.", "lost", "ate", "concession", True),
        ("He fell; later he died.", "fell", "died", "precedence", True),
        ("She had surgery. Thereafter she felt well.", "surgery", "felt", "precedence", True),
        ("He bled. As a result, we stopped the drug.", "bled", "drug", "result", True),
        ("He had hypotension. This was thought to be sepsis.", "hypotension", "sepsis", "restatement", False),
        ("He collapsed. He had missed dialysis.", "collapsed", "dialysis", "succession", False),
        ("She collapsed. Her son called an ambulance.", "collapsed", "called", "precedence", False),
    ],
)
def test_discourse(read, text, one, other, sense, explicit):
    note = read(text)
    one, other = words(note, one, other)
    assert discourse(note).sense(one, other, explicit) == sense
    assert discourse(note).sense(one, other, not explicit) is discourse(note).sense(other, one) is None


def test_no_relation_crosses_a_heading(read):
    note = read("He fell.\nPlan: Then we will operate.")
    assert not any(discourse(note).relations(sentence) for sentence in range(len(note.sentences)))


def test_supplied_layers_replace_ours(read):
    note = read(
        "He fell because he slipped.",
        roles=[{"predicate": [3, 7], "role": "ARGM-TMP", "argument": [8, 26]}],
        discourse=[{"arg1": [0, 7], "sense": "Temporal.Synchrony", "arg2": [16, 26], "explicit": False}],
    )
    he, fell, slipped = words(note, "he", "fell", "slipped")
    assert (roles(note).role(fell, slipped), roles(note).role(fell, he)) == ("AM-TMP", None)
    assert [(each.sense, each.explicit) for each in discourse(note).relations(0)] == [("synchrony", False)]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"predicate": [3, 7], "role": "A0"}, "argument"),
        ({"predicate": [3, 7], "role": "doer", "argument": [0, 2]}, "A0 to A5"),
        ({"predicate": [3, 70], "role": "A0", "argument": [0, 2]}, "no span of the text"),
    ],
)
def test_a_bad_supplied_role_is_named(read, entry, message):
    with pytest.raises(InputError, match=rf"note: roles\[0\].*{message}"):
        roles(read("He fell.", roles=[entry]))


def test_asking_for_a_layer_parses_nothing(read):
    note = read("He fell.")
    assert note.has_layer("roles")
    assert not note.is_parsed
    assert not read("He fell.", None).has_layer("parse")
