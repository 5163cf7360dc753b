"""Deciding which candidates are related: rules first, and then an SVM against a threshold for each classifier."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tr_engine.analysis.constituents import constituents
from tr_engine.cascade.cascade import Cascade
from tr_engine.document import Event
from tr_engine.errors import ModelError
from tr_engine.language.batch import Batch
from tr_engine.mentions.ends import End
from tr_engine.relations.expansion_tree import TreeMention, expansion_tree
from tr_engine.relations.link_tasks import IDENTIFICATION, RELATED
from tr_engine.relations.pairs import GROUPS, Pair
from tr_engine.relations.settings import LinkSettings
from tr_learners.linear import Arrays
from tr_learners.trees import Tree

if TYPE_CHECKING:
    from tr_engine.runtime import Runtime
    from tr_learners.kernel_svm import KernelSVM

#: A mention tends to have one link to what precedes it, and a sentence one to earlier sentences.
_RIVALRY = 0.4


@dataclass
class Identifier:
    """The identification cascade. Kernel SVMs, where there are any, take the place of its linear one."""

    cascade: Cascade
    settings: LinkSettings
    #: Both have one entry for each of `GROUPS`.
    kernels: Sequence["KernelSVM"] = ()
    thresholds: Sequence[float] = (0.0,) * len(GROUPS)

    @classmethod
    def of(cls, runtime: "Runtime") -> "Identifier":
        """The identifier in a runtime's model."""
        cascade = runtime.cascade(IDENTIFICATION)
        settings = LinkSettings.of(cascade.part)
        try:
            kernels = () if settings.identifier == "flat" else _kernels(runtime.model.arrays(IDENTIFICATION.name))
            stored = cascade.part.extra.get("thresholds", cls.thresholds)
            return cls(cascade, settings, kernels, [float(stored[group]) for group in range(len(GROUPS))])
        except (LookupError, TypeError, ValueError):
            raise ModelError(f"{runtime.model.origin}: its identifier is damaged; copy or train it again") from None

    def kernel_arrays(self) -> Arrays:
        """The kernel SVMs as plain arrays."""
        return {f"{n}.{key}": it for n, kernel in enumerate(self.kernels) for key, it in kernel.to_arrays().items()}

    def margins(self, batch: Batch) -> NDArray[np.float64]:
        """Each pair's SVM margin, less a share of its best rival's. Infinite where a rule decides."""
        ruled = self.cascade.ruled(batch)
        margins = np.array([inf if decision and decision.label == RELATED else -inf for decision in ruled])
        left = [place for place, decision in enumerate(ruled) if decision is None]
        if self.cascade.svm and left:
            margins[left] = self.cascade.scores(batch, left)[:, self.cascade.labels.index(RELATED)]
        rows = self.cascade.rows(batch) if self.kernels and self.settings.identifier == "composite" else None
        for group, kernel in enumerate(self.kernels):
            if places := [place for place in left if batch.instances[place].group == group]:
                trees = [tree_of(batch.instances[place]) for place in places]
                margins[places] = kernel.scores(trees, rows and [rows[place] for place in places])
        contested: NDArray[np.float64] = margins - _RIVALRY * _rivals(batch.instances, margins.tolist())
        return contested


def _rivals(pairs: Sequence[Pair], margins: Sequence[float]) -> NDArray[np.float64]:
    """The best margin, held between -1 and 1, among the other pairs that compete for each pair's second end."""
    contests = [(pair.e2.index, 0) if pair.path else (pair.e2.sentence, 1) for pair in pairs]
    leaders: dict[tuple[int, int], tuple[float, float]] = {}
    for contest, margin in zip(contests, margins, strict=True):
        best, second = leaders.get(contest, (-1.0, -1.0))
        leaders[contest] = (margin, best) if margin > best else (best, max(second, margin))
    rivals = [
        leaders[contest][margin == leaders[contest][0]] for contest, margin in zip(contests, margins, strict=True)
    ]
    return np.minimum(rivals, 1.0)


def tree_of(pair: Pair) -> Tree:
    """The pair's simple expansion tree, with the attributes of its ends."""
    return expansion_tree(constituents(pair.note), _tree_mention(pair.e1), _tree_mention(pair.e2))


def _tree_mention(end: End) -> TreeMention:
    mention = end.mention
    attributes = (mention.type, mention.polarity, mention.modality) if isinstance(mention, Event) else (mention.type,)
    return TreeMention(mention.start, mention.end, list(map(str, attributes)))


def _kernels(arrays: Arrays) -> list["KernelSVM"]:
    from tr_learners.kernel_svm import KernelSVM

    return [
        KernelSVM.from_arrays({key.partition(".")[2]: it for key, it in arrays.items() if key.startswith(f"{group}.")})
        for group in range(len(GROUPS) if arrays else 0)
    ]
