import pytest

from tr_engine import Document
from tr_engine.analysis.constituents import constituents
from tr_engine.relations.expansion_tree import TreeMention, expansion_nodes, expansion_tree


@pytest.fixture
def pair(engine):
    def make(text, first, second):
        mentions = [
            TreeMention(text.index(words), text.index(words) + len(words), attributes)
            for words, attributes in ((first, ["PROBLEM", "POS"]), (second, ["DATE"]))
        ]
        return constituents(engine.runtime.note(Document("note", text))), *mentions

    return make


def bracketed(nodes):
    stack = []
    for label, count in nodes:
        children = [stack.pop() for _ in range(count)][::-1]
        stack.append(f"({label} {' '.join(children)})" if children else label)
    (tree,) = stack
    return tree


def test_the_tree_holds_the_path_its_children_and_the_attributes(pair):
    assert bracketed(expansion_nodes(*pair("She had a fever on Monday.", "fever", "Monday"))) == (
        "(VP VBD (NP DT (E1 (E1.0 PROBLEM) (E1.1 POS))) (PP IN (NP (E2 (E2.0 DATE)))))"
    )


def test_two_sentences_hang_from_a_pseudo_root(pair):
    tree = bracketed(expansion_nodes(*pair("She had a fever. It ended on Monday.", "fever", "Monday")))
    assert tree.startswith("(PSEUDO_ROOT (ROOT (S NP (VP ")
    assert tree.count("(ROOT ") == 2


def test_words_make_no_difference(pair):
    one = expansion_tree(*pair("She had a fever on Monday.", "fever", "Monday"))
    assert one == expansion_tree(*pair("He had a rash on Friday.", "rash", "Friday"))


def test_mentions_with_one_head_still_give_a_tree(pair):
    assert bracketed(expansion_nodes(*pair("Seen on Monday.", "on Monday", "Monday"))).startswith("(SAME ")


def test_a_runaway_sentence_gives_a_small_tree(pair):
    assert len(expansion_tree(*pair("She had a fever" + ", a cough" * 60 + " on Monday.", "fever", "Monday"))) < 150
