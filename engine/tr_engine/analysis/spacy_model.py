"""Running a spaCy model on our words. It gives the parses of spaCy's own pipeline, with less work."""

from collections.abc import Callable, Iterator
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import spacy
from spacy.attrs import intify_attr
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from thinc.api import NumpyOps
from threadpoolctl import ThreadpoolController

from tr_engine.analysis.parse import ROOT
from tr_engine.analysis.parser_input import Analysis, Sentence
from tr_engine.analysis.universal import Conversion, universal_pos
from tr_engine.errors import SetupError

if TYPE_CHECKING:
    from tr_engine.cascade.pack import Pack

# Bounds on memory: the words parsed at once, and the spellings that are remembered.
_BATCH_WORDS = 2_000
_SPELLINGS = 100_000
_BASE_FORMS = ("NN", "NNP", "VB", "VBP", "JJ", "RB")
_NO_TOKENIZER = "tr_engine.no_tokenizer"


def _no_tokenizer() -> Callable[[Any], None]:
    """We bring our own words, and building spaCy's tokenizer is much of the time that a model takes to load."""
    return lambda nlp: None


spacy.util.registry.tokenizers.register(_NO_TOKENIZER, func=_no_tokenizer)


class SpacyModel:
    """A loaded model, which tags, parses and lemmatises sentences."""

    def __init__(self, folder: Path) -> None:
        nlp: Any = spacy.load(
            folder,
            exclude=["ner", "senter", "attribute_ruler", "tokenizer"],
            config={"nlp": {"tokenizer": {"@tokenizers": _NO_TOKENIZER}}},
        )
        self.nlp = nlp
        if not {"tagger", "parser", "lemmatizer"} <= set(self.nlp.pipe_names):
            raise SetupError(f"{folder}: the model needs a tagger, a parser and a lemmatizer")
        _keep_read_attributes(nlp)
        self.blas = ThreadpoolController()
        self.steps = [self._step(name, pipe) for name, pipe in self.nlp.pipeline if name != "lemmatizer"]
        self.lemmatizer = self.nlp.get_pipe("lemmatizer")
        if self.lemmatizer.lookups.has_table("lemma_index"):
            # spaCy searches these long lists from end to end for each new word.
            known = self.lemmatizer.lookups.get_table("lemma_index")
            known.update({pos: frozenset(lemmas) for pos, lemmas in known.items()})
        self.lemmas: dict[tuple[str, str], str] = {}
        self._strings_at_first = len(self.nlp.vocab.strings)

    @property
    def is_full(self) -> bool:
        """Whether it has met so many spellings that it should be loaded afresh: spaCy forgets none."""
        return len(self.nlp.vocab.strings) - self._strings_at_first > _SPELLINGS

    def analyse(self, sentences: list[Sentence], pack: "Pack") -> Iterator[Analysis]:
        """An analysis of each sentence, in Universal Dependencies."""
        batch: list[Sentence] = []
        for sentence in sentences:
            if batch and sentence.last - batch[0].first > _BATCH_WORDS:
                yield from self._analyse_batch(batch, pack)
                batch = []
            batch.append(sentence)
        if batch:
            yield from self._analyse_batch(batch, pack)

    def _step(self, name: str, pipe: Any) -> Callable[[list[Doc]], object]:
        """The quickest way to have a component annotate documents in place."""
        if model := getattr(pipe, "model", None):
            # Multiplying matrices is half the work, and numpy does it faster than spaCy's own library.
            _use(model, NumpyOps(use_blis=False))
            if name == "tok2vec" and model.has_ref("embed") and model.has_ref("encode"):
                embed, encode = _Embeddings(model.get_ref("embed")), model.get_ref("encode")
                _use(encode, _ForwardOnly(use_blis=False))
                return lambda docs: pipe.set_annotations(docs, encode.predict(embed(docs)))
            if name == "parser" and pipe.cfg["beam_width"] == 1 and _has_plain_output(model):
                return lambda docs: _parse(pipe, docs)
        return lambda docs: list(pipe.pipe(docs, batch_size=len(docs)))

    def _analyse_batch(self, sentences: list[Sentence], pack: "Pack") -> Iterator[Analysis]:
        vocab = self.nlp.vocab
        docs = [Doc(vocab, words=sentence.shown) for sentence in sentences]
        with self.blas.limit(limits=1, user_api="blas"):
            for step in self.steps:
                step(docs)
        for sentence, doc in zip(sentences, docs, strict=True):
            tag_keys, offsets, dep_keys = doc.to_array(["TAG", "HEAD", "DEP"]).T
            tag = [vocab.strings[key] for key in tag_keys.tolist()]
            dep = [vocab.strings[key] for key in dep_keys.tolist()]
            head = [word + offset if offset else ROOT for word, offset in enumerate(offsets.astype("int64").tolist())]
            lemma = [self.lemmas.get(key) or self._lemma(*key) for key in zip(sentence.shown, tag, strict=True)]
            yield Analysis(lemma, tag, Conversion(lemma, tag, head, dep, pack).pos, head, dep)

    def _lemma(self, word: str, tag: str) -> str:
        lemma = word.lower()
        if tag not in _BASE_FORMS or lemma in ("am", "are"):
            pos = "NOUN" if tag == "NNPS" else universal_pos(tag)
            lemma = self.lemmatizer.lemmatize(Doc(self.nlp.vocab, words=[lemma], pos=[pos])[0])[0]
        self.lemmas[word, tag] = lemma
        return lemma


class _Embeddings:
    """A model's first layer. It looks at no context, so each spelling's vector is worked out once."""

    def __init__(self, layer: Any) -> None:
        self.layer = layer
        self.vectors: dict[int, Any] = {}
        _use(layer, _RowByRow(use_blis=False))

    def __call__(self, docs: list[Doc]) -> list[Any]:
        spellings = [doc.to_array("ORTH").tolist() for doc in docs]
        vectors, vocab = self.vectors, docs[0].vocab
        if new := list(set().union(*spellings).difference(vectors)):
            [rows] = self.layer.predict([Doc(vocab, words=[vocab.strings[key] for key in new])])
            vectors.update(zip(new, rows, strict=True))
        return [np.array([vectors[key] for key in keys]) for keys in spellings]


class _RowByRow(NumpyOps):  # type: ignore[misc]
    """Multiplies each row alone. In a batch its last digits vary with its place, and so with the notes before it."""

    def gemm(self, x: Any, y: Any, out: Any = None, trans1: bool = False, trans2: bool = False) -> Any:
        rows = (x.T if trans1 else x)[:, None]
        return np.matmul(rows, y.T if trans2 else y, out=None if out is None else out[:, None])[:, 0]


class _ForwardOnly(NumpyOps):  # type: ignore[misc]
    """Takes the greatest of each unit's pieces without noting which it was, since only training needs that."""

    def maxout(self, pieces: Any) -> tuple[Any, None]:
        return reduce(np.maximum, pieces.transpose(2, 0, 1)), None


def _keep_read_attributes(nlp: Any) -> None:
    """Spare each new spelling the tests that no layer reads, such as whether it is like a URL."""
    layers = (layer for _, pipe in nlp.pipeline if isinstance(pipe, TrainablePipe) for layer in pipe.model.walk())
    read = {intify_attr(name) for layer in layers for name in layer.attrs.get("columns", ())}
    nlp.vocab.lex_attr_getters = {key: get for key, get in nlp.vocab.lex_attr_getters.items() if key in read}


def _use(model: Any, ops: NumpyOps) -> None:
    for layer in model.walk():
        layer.ops = ops


def _has_plain_output(parser_model: Any) -> bool:
    """Whether a linear layer scores the parser's moves, with none of them masked."""
    return bool(parser_model.attrs.get("has_upper")) and not parser_model.attrs["unseen_classes"]


def _parse(parser: Any, docs: list[Doc]) -> None:
    """Step spaCy's parser from here. Its own loop spends a third of its time taking and releasing Python's lock."""
    states, scorer = parser.moves.init_batch(docs), parser.model.predict(docs)
    weights, bias = scorer.vec2scores.get_param("W").T, scorer.vec2scores.get_param("b")
    unfinished = [state for state in states if not state.is_final()]
    while unfinished:
        hidden = scorer.state2vec.predict(scorer.get_token_ids(unfinished))
        unfinished = parser.transition_states(unfinished, hidden.dot(weights) + bias)
    scorer.clear_memory()
    parser.set_annotations(docs, states)
