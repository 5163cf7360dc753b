"""The spaCy back end."""

import json
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tr_engine.analysis.backend import Backend
from tr_engine.analysis.parse import ROOT, Parse
from tr_engine.analysis.parser_input import Analysis, ParserInput, Sentence
from tr_engine.analysis.universal import Conversion, universal_pos
from tr_engine.errors import SetupError

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.pack import Pack

DEFAULT_MODEL = "en_core_web_sm"

# Bounds on memory: the words parsed at once, and the spellings that spaCy may remember.
_BATCH_WORDS = 2_000
_VOCABULARY = 300_000
_BASE_FORMS = ("NN", "NNP", "VB", "VBP", "JJ", "RB")


def models_folder() -> Path:
    """Where `tr-engine setup` keeps parser models."""
    from platformdirs import user_data_path

    return user_data_path("tr-engine") / "parsers"


def model_inside(folder: Path) -> Path | None:
    """The spaCy model that a folder is or, as a package does, holds."""
    for pattern in ("config.cfg", "*/config.cfg", "*/*-*/config.cfg"):
        for config in sorted(folder.glob(pattern)):
            if config.with_name("meta.json").is_file():
                return config.parent
    return None


def _damaged(folder: Path) -> SetupError:
    return SetupError(f"{folder}: spaCy cannot load this model; delete it and run `tr-engine setup`")


class SpacyParser(Backend):
    """Parses with one of spaCy's English models, given by name or folder."""

    def folder(self) -> Path | None:
        """The model's own folder, wherever it is installed."""
        named = model_inside(Path(self.model).expanduser())
        if named is not None or not self.model.isidentifier():
            return named
        package = find_spec(self.model)
        if package is not None and package.origin is not None:
            return model_inside(Path(package.origin).parent)
        return model_inside(models_folder() / self.model)

    @property
    def name(self) -> str:
        """The model's own name, which does not depend on where it is kept."""
        if (folder := self.folder()) is None:
            return f"spacy:{self.model}"
        try:
            meta = json.loads((folder / "meta.json").read_bytes())
            return f"spacy:{meta['lang']}_{meta['name']}"
        except (OSError, ValueError, KeyError) as error:
            raise _damaged(folder) from error

    def installed(self) -> bool:
        """Whether the model is there to be loaded."""
        return self.folder() is not None

    def files(self) -> list[Path]:
        """The model's files of weights."""
        folder = self.folder()
        return sorted(folder.glob("*/model")) if folder else []

    def _load(self) -> "_Model":
        if (folder := self.folder()) is None:
            if not self.model.isidentifier():
                raise SetupError(f"{self.model}: no spaCy model in this folder; name another, or run `tr-engine setup`")
            option = "" if self.model == DEFAULT_MODEL else f" --parser spacy:{self.model}"
            raise SetupError(f"the parser's model {self.model} is not installed; run `tr-engine setup{option}`")
        return _Model(folder)

    def _parse(self, loaded: "_Model", note: "Note") -> Parse:
        words = ParserInput(note)
        parse = words.assemble(loaded.analyse(words.sentences, note.pack))
        if len(loaded.nlp.vocab.strings) > _VOCABULARY:
            self._unload()
        return parse


class _Model:
    def __init__(self, folder: Path) -> None:
        import spacy
        from thinc.api import NumpyOps
        from threadpoolctl import ThreadpoolController

        try:
            nlp: Any = spacy.load(folder, exclude=["ner", "senter", "attribute_ruler"])
        except (OSError, ValueError) as error:
            raise _damaged(folder) from error
        self.nlp = nlp
        if not {"tagger", "parser", "lemmatizer"} <= set(self.nlp.pipe_names):
            raise SetupError(f"{folder}: the model needs a tagger, a parser and a lemmatizer, as {DEFAULT_MODEL} has")
        self.blas = ThreadpoolController()
        for _, step in self.nlp.pipeline:
            for layer in step.model.walk() if getattr(step, "model", None) else ():
                # Multiplying matrices is half the work, and numpy does it faster than spaCy's own library.
                layer.ops = NumpyOps(use_blis=False)
        self.steps = [step for name, step in self.nlp.pipeline if name != "lemmatizer"]
        self.lemmatizer = self.nlp.get_pipe("lemmatizer")
        if self.lemmatizer.lookups.has_table("lemma_index"):
            # spaCy searches these long lists from end to end for each new word.
            known = self.lemmatizer.lookups.get_table("lemma_index")
            known.update({pos: frozenset(lemmas) for pos, lemmas in known.items()})
        self.lemmas: dict[tuple[str, str], str] = {}

    def analyse(self, sentences: list[Sentence], pack: "Pack") -> Iterator[Analysis]:
        batch: list[Sentence] = []
        for sentence in sentences:
            if batch and sentence.last - batch[0].first > _BATCH_WORDS:
                yield from self._analyse_batch(batch, pack)
                batch = []
            batch.append(sentence)
        if batch:
            yield from self._analyse_batch(batch, pack)

    def _analyse_batch(self, sentences: list[Sentence], pack: "Pack") -> Iterator[Analysis]:
        from spacy.tokens import Doc

        vocab = self.nlp.vocab
        docs = [Doc(vocab, words=sentence.shown) for sentence in sentences]
        with self.blas.limit(limits=1, user_api="blas"):
            for step in self.steps:
                docs = list(step.pipe(docs, batch_size=len(docs)))
        for sentence, doc in zip(sentences, docs, strict=True):
            tag_keys, offsets, dep_keys = doc.to_array(["TAG", "HEAD", "DEP"]).T
            tag = [vocab.strings[key] for key in tag_keys.tolist()]
            dep = [vocab.strings[key] for key in dep_keys.tolist()]
            head = [word + offset if offset else ROOT for word, offset in enumerate(offsets.astype("int64").tolist())]
            lemma = [self.lemmas.get(key) or self._lemma(*key) for key in zip(sentence.shown, tag, strict=True)]
            yield Analysis(lemma, tag, Conversion(lemma, tag, head, dep, pack).pos, head, dep)

    def _lemma(self, word: str, tag: str) -> str:
        from spacy.tokens import Doc

        lemma = word.lower()
        if tag not in _BASE_FORMS or lemma in ("am", "are"):
            pos = "NOUN" if tag == "NNPS" else universal_pos(tag)
            lemma = self.lemmatizer.lemmatize(Doc(self.nlp.vocab, words=[lemma], pos=[pos])[0])[0]
        self.lemmas[word, tag] = lemma
        return lemma
