"""A task's cases and rules, in the form that scikit-learn takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import FunctionTransformer

from tr_engine.cascade.cascade import feature_facts
from tr_engine.cascade.features import fact_rows
from tr_engine.cascade.firing import fire
from tr_engine.cascade.registry import all_tasks
from tr_engine.cascade.task import Cases, Task
from tr_engine.cascade.training import Training
from tr_engine.errors import InputError, TrEngineError, did_you_mean
from tr_engine.language.rule import Rule
from tr_learners.bitsets import members
from tr_learners.estimator import CascadeClassifier, RuleFunction
from tr_learners.linear import flatten

if TYPE_CHECKING:
    from tr_engine.engine import CorpusLike, Engine

#: Hashed facts are folded into this many columns, so that any two corpora have the same ones.
FACT_COLUMNS = 2**18


@dataclass(frozen=True)
class Dataset:
    """A row for each labelled instance: a column for each rule's verdict, then the hashed facts. It holds no text."""

    X: Any
    #: Where several labels are right, the first of them in the task's order. Where none is, there is no row.
    y: NDArray[np.str_]
    #: The number of each row's document, for `GroupKFold`.
    groups: NDArray[np.intp]
    rules: dict[str, RuleFunction]
    #: The pack's gate and `always` rules, as parameters of the classifier.
    gate: dict[str, Any]

    def classifier(self, fallback: Any = None, **parameters: Any) -> CascadeClassifier:
        """An unfitted cascade with the task's rules, whose fallback sees the facts."""
        facts = FunctionTransformer(partial(_facts, len(self.rules)), accept_sparse=True)
        return CascadeClassifier(self.rules, fallback, transformer=facts, **self.gate | parameters)


def load_dataset(engine: "Engine", task_name: str, *corpora: "CorpusLike") -> Dataset:
    """The cases of a task in these corpora, or in the pack's own."""
    tasks = {task.name: task for task in all_tasks() if isinstance(task, Task)}
    if task_name not in tasks:
        raise TrEngineError(f"no task called {task_name} labels instances; {did_you_mean(task_name, tasks)}")
    task, runtime, pack = tasks[task_name], engine.runtime, engine.runtime.pack
    training = Training(runtime, engine.corpora(corpora))
    if not (all_cases := training.cases(task)):
        raise InputError(f"the corpus has no labels for the task {task_name}")
    design, labels = training.design(task), list(task.labels_in(pack))
    rules, facts = runtime.usable(task.rules(pack, runtime.profile), design), feature_facts(task, design)
    features, lengths = flatten([row for cases in all_cases for row in fact_rows(cases.batch, facts)])
    places = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths), (features % FACT_COLUMNS).astype(np.int32)
    verdicts = sparse.vstack([_verdict_codes(task, rules, labels, cases) for cases in all_cases])
    X = sparse.hstack([verdicts, sparse.csr_matrix((np.ones(len(features)), places), (len(lengths), FACT_COLUMNS))])
    numbers = {note: number for number, note in enumerate(training.notes)}
    y = np.array([min(gold, key=labels.index, default="") for it in all_cases for gold in it.taught or it.gold])
    answerable = np.flatnonzero(y != "")
    return Dataset(
        X.tocsr()[answerable],
        y[answerable],
        np.array([numbers[cases.batch.note] for cases in all_cases for _ in cases.gold])[answerable],
        {rule.name: partial(_verdicts, column, labels) for column, rule in enumerate(rules)},
        {
            "min_accuracy": pack.gate.accuracy,
            "min_cases": pack.gate.cases,
            "always": [rule.name for rule in rules if rule.always],
        },
    )


def _verdict_codes(task: Task, rules: Sequence[Rule], labels: list[str], cases: Cases) -> Any:
    """For each instance and rule, 0 where it abstains, and else 1 more than the place of its label."""
    codes = np.zeros((len(cases.batch), len(rules)))
    columns = {rule: column for column, rule in enumerate(rules)}
    for rule, label, mask in fire(task, rules, cases.batch):
        if label in labels:
            codes[list(members(mask)), columns[rule]] = labels.index(label) + 1
    return sparse.csr_matrix(codes)


def _verdicts(column: int, labels: Sequence[str], X: Any) -> Any:
    return np.array([None, *labels], object)[X[:, [column]].toarray().ravel().astype(np.intp)]


def _facts(rule_count: int, X: Any) -> Any:
    return X[:, rule_count:]
