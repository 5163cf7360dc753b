"""The spaCy back end: finding a model. spaCy itself is imported on the first parse."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from tr_engine.analysis.backend import Backend
from tr_engine.analysis.parse import Parse
from tr_engine.analysis.parser_input import ParserInput
from tr_engine.errors import SetupError
from tr_engine.locations import SHIPPED_PARSER

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.analysis.spacy_model import SpacyModel

DEFAULT_MODEL = SHIPPED_PARSER.name


def models_folder() -> Path:
    """Where `tr-engine setup` keeps the models that are not shipped."""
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
    mend = "install tr-engine again" if folder == SHIPPED_PARSER else "delete it and install it again"
    return SetupError(f"{folder}: spaCy cannot load this model; {mend}")


class SpacyParser(Backend):
    """Parses with one of spaCy's English models, given by name or folder."""

    def folder(self) -> Path | None:
        """The model's own folder, wherever it is installed."""
        if self.model == DEFAULT_MODEL:
            return SHIPPED_PARSER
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

    def _load(self) -> "SpacyModel":
        if (folder := self.folder()) is None:
            if not self.model.isidentifier():
                raise SetupError(f"{self.model}: no spaCy model in this folder; name another, or use the shipped one")
            raise SetupError(f"{self.model} is not installed; run `tr-engine setup --parser spacy:{self.model}`")
        from tr_engine.analysis.spacy_model import SpacyModel

        try:
            return SpacyModel(folder)
        except (OSError, ValueError) as error:
            raise _damaged(folder) from error

    def _parse(self, loaded: "SpacyModel", note: "Note") -> Parse:
        words = ParserInput(note)
        parse = words.assemble(loaded.analyse(words.sentences, note.pack))
        if loaded.is_full:
            self._unload()
        return parse
