from math import prod, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tr_learners.kernel_svm import KernelSVM
from tr_learners.tree_kernel import tree_kernel

labels = st.integers(0, 1)
nested = st.recursive(
    st.tuples(labels, st.just([])),
    lambda trees: st.tuples(labels, st.lists(trees, min_size=1, max_size=2)),
    max_leaves=8,
)


def flat(tree):
    label, children = tree
    return (*(node for child in children for node in flat(child)), (label, len(children)))


def subtrees(tree):
    return [tree, *(below for child in tree[1] for below in subtrees(child))]


def rooted(one, other, decay):
    productions = [(label, [child[0] for child in children]) for label, children in (one, other)]
    if not one[1] or productions[0] != productions[1]:
        return 0
    return decay * prod(1 + rooted(a, b, decay) for a, b in zip(one[1], other[1], strict=True))


def reference(one, other, decay):
    def plain(x, y):
        return sum(rooted(a, b, decay) for a in subtrees(x) for b in subtrees(y))

    return plain(one, other) and plain(one, other) / sqrt(plain(one, one) * plain(other, other))


@settings(deadline=None, derandomize=True, max_examples=100)
@given(st.lists(nested, min_size=1, max_size=4), st.lists(nested, min_size=1, max_size=4), st.floats(0.1, 1))
def test_the_compiled_kernel_equals_the_plain_definition(ones, others, decay):
    expected = [[reference(one, other, decay) for other in others] for one in ones]
    assert np.allclose(tree_kernel([*map(flat, ones)], [*map(flat, others)], decay), expected)


def test_shared_fragments_counted_by_hand():
    # Each tree has six fragments. They share NP -> D N, with and without its D expanded, and D -> a.
    a_cat, a_dog = (flat((0, [(1, [(3, [])]), (2, [(noun, [])])])) for noun in (4, 5))
    assert tree_kernel([a_cat], [a_dog], decay=1)[0, 0] == pytest.approx(3 / 6)


def test_a_malformed_tree_is_refused():
    with pytest.raises(ValueError, match="children"):
        tree_kernel([((1, 2),)], [])


def instances(count, seed):
    """Trees whose first branch tells one thing, and rows whose first feature tells another."""
    random = np.random.default_rng(seed)
    in_tree, in_row = random.random((2, count)) < 0.5
    noise = random.integers(10, 40, count).tolist()
    trees = [flat((0, [(1, [(int(a), [])]), (2, [(b, [])])])) for a, b in zip(in_tree, noise, strict=True)]
    return trees, [[int(a), b] for a, b in zip(in_row, noise, strict=True)], in_tree, in_row


def test_the_tree_kernel_learns_from_structure():
    trees, _, in_tree, _ = instances(200, 0)
    unseen, _, expected, _ = instances(100, 1)
    assert ((KernelSVM.fit(trees, in_tree).scores(unseen) > 0) == expected).all()


def test_the_composite_kernel_needs_both_halves_and_survives_saving(tmp_path):
    trees, rows, in_tree, in_row = instances(400, 0)
    model = KernelSVM.fit(trees, in_tree & in_row, rows)
    np.savez(tmp_path / "model.npz", **model.to_arrays())
    loaded = KernelSVM.from_arrays(np.load(tmp_path / "model.npz", allow_pickle=False))
    trees, rows, in_tree, in_row = instances(100, 1)
    assert ((model.scores(trees, rows) > 0) == (in_tree & in_row)).all()
    assert (loaded.scores(trees, rows) == model.scores(trees, rows)).all()


def test_many_instances_are_cut_to_the_limit():
    trees, rows, in_tree, _ = instances(20_000, 0)
    model = KernelSVM.fit(trees, in_tree, rows, limit=30)
    assert len(model.trees) <= 30
    assert ((model.scores(trees, rows) > 0) == in_tree).mean() > 0.99


def test_a_feature_of_one_document_gets_no_weight():
    trees, rows, _, in_row = instances(50, 0)
    rows = [[*row, 99] if place < 10 else row for place, row in enumerate(rows)]
    model = KernelSVM.fit(trees, in_row, rows, documents=[place // 10 for place in range(50)])
    assert 1 in model.flat.hashes
    assert 99 not in model.flat.hashes


@pytest.mark.parametrize("side", [True, False])
def test_one_sided_data_gives_a_constant(side):
    trees, *_ = instances(5, 0)
    model = KernelSVM.from_arrays(KernelSVM.fit(trees, [side] * 5).to_arrays())
    assert ((model.scores(trees) > 0) == side).all()
    assert len(model.scores([])) == 0
