"""What an experiment trains on and tests on: a fixed split, or folds of one corpus."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from tr_engine.cascade.corpora import Corpus
from tr_engine.errors import InputError

T = TypeVar("T")

#: Told what is being done, in a few words.
Progress = Callable[[str], None]


@dataclass(frozen=True)
class Split:
    """A corpus to test on. Without another to train on, it is cross-validated by document."""

    test: Corpus
    train: Corpus | None = None

    def __post_init__(self) -> None:
        texts = {document.text for document in self.train.documents} if self.train else set()
        if shared := sum(document.text in texts for document in self.test.documents):
            raise InputError(
                f"{shared} of the documents of {self.test.name} are in the training corpus too; "
                "take them out, or leave out --train to cross-validate"
            )

    def described(self, folds: int) -> str:
        """How the figures were obtained."""
        if self.train:
            return f"Trained on {self.train.name} and tested on {self.test.name}."
        caution = " The shipped rules were written on it, which flatters them." if self.test.shipped else ""
        return f"{folds}-fold cross-validation by document on {self.test.name}.{caution}"


def folded(items: Sequence[T], count: int) -> Iterator[tuple[list[T], list[T]]]:
    """Items to train on and items to test on, for each fold. There is no fold with fewer than two items."""
    for fold in range(min(count, len(items)) if len(items) > 1 else 0):
        yield [item for at, item in enumerate(items) if at % count != fold], list(items[fold::count])
