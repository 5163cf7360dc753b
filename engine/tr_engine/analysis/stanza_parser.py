"""The stanza back end."""

import json
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tr_engine.analysis.backend import Backend
from tr_engine.analysis.parse import ROOT, Parse
from tr_engine.analysis.parser_input import Analysis, ParserInput
from tr_engine.analysis.universal import bare_noun_label
from tr_engine.errors import SetupError

if TYPE_CHECKING:
    from tr_engine.analysis.note import Note
    from tr_engine.cascade.pack import Pack

DEFAULT_PACKAGE = "default"

_NEEDED = ("pos", "lemma", "depparse")
_OPTIONAL = ("constituency", "ner")
_USUAL_RECOGNISER = {"mimic": "i2b2"}


class StanzaParser(Backend):
    """Parses with `PACKAGE` or `PACKAGE+NER` from stanza's own store, or with a folder of model files."""

    @property
    def is_folder(self) -> bool:
        """Whether the model is named by a path."""
        return not self.model.replace("+", "_").replace("-", "_").isidentifier() or Path(self.model, "pos.pt").is_file()

    @property
    def name(self) -> str:
        """The package, or the last part of the folder's path."""
        return f"stanza:{Path(self.model).expanduser().resolve().name if self.is_folder else self.model}"

    def processors(self) -> dict[str, str]:
        """Each of stanza's processors that is used, and the package that it comes from."""
        package, _, recogniser = self.model.partition("+")
        chosen = dict.fromkeys(("tokenize", *_NEEDED), package)
        # Only the general packages have a constituency parser.
        if package.startswith(DEFAULT_PACKAGE):
            chosen["constituency"] = package
        if recogniser := recogniser or _USUAL_RECOGNISER.get(package, ""):
            chosen["ner"] = recogniser
        return chosen

    def installed(self) -> bool:
        """Whether stanza, the model's files and any transformer that they need are there."""
        return find_spec("stanza") is not None and bool(self.files()) and not self.missing_transformer()

    def missing_transformer(self) -> str | None:
        """The transformer that the package is built on, if it or its libraries are still to be installed."""
        if (name := self._transformer()) is None or not _has_transformer_libraries():
            return name
        from huggingface_hub import try_to_load_from_cache

        weights = (try_to_load_from_cache(name, file) for file in ("model.safetensors", "pytorch_model.bin"))
        return None if any(isinstance(path, str) for path in weights) else name

    def _transformer(self) -> str | None:
        if self.is_folder or not (files := self.files()):
            return None
        from stanza.resources.default_packages import TRANSFORMER_NICKNAMES, TRANSFORMERS

        # stanza names such a model after its transformer, as in combined_electra-large.pt.
        name: str = TRANSFORMERS["en"]
        return name if any(TRANSFORMER_NICKNAMES[name] in file.stem for file in files) else None

    def files(self) -> list[Path]:
        """The model's files, or none if any is missing."""
        if self.is_folder:
            folder = Path(self.model).expanduser()
            complete = all((folder / f"{step}.pt").is_file() for step in _NEEDED)
            return sorted(folder.glob("*.pt")) if complete else []
        return self._package_files() if find_spec("stanza") else []

    def _package_files(self) -> list[Path]:
        from stanza.resources import common

        store = Path(common.DEFAULT_MODEL_DIR)
        try:
            resources = json.loads((store / "resources.json").read_bytes())
        except (OSError, ValueError):
            return []
        chosen = common.maintain_processor_list(resources, "en", None, self.processors(), maybe_add_mwt=False)
        listed = common.flatten_processor_list(common.add_dependencies(resources, "en", chosen))
        files = [store / "en" / step / f"{package}.pt" for step, package in listed if step != "tokenize"]
        return files if len(chosen) == len(self.processors()) and all(file.is_file() for file in files) else []

    def require_libraries(self) -> None:
        """Refuse to go on without stanza itself, or without the libraries that the package's transformer needs."""
        setup = f"`tr-engine setup --parser stanza:{self.model}`"
        if find_spec("stanza") is None:
            raise SetupError(f"stanza is not installed; run `pip install 'tr-engine[stanza]'`, then {setup}")
        if self._transformer() and not _has_transformer_libraries():
            raise SetupError(
                f"{self.model} needs a transformer; run `pip install 'stanza[transformers]'`, then {setup}"
            )

    def _load(self) -> Any:
        self.require_libraries()
        if not self.installed():
            if self.is_folder:
                raise SetupError(f"{self.model}: a folder of stanza models needs pos.pt, lemma.pt and depparse.pt")
            raise SetupError(f"stanza's models are not installed; run `tr-engine setup --parser stanza:{self.model}`")
        import stanza
        from stanza.resources import common

        package = {"dir": common.DEFAULT_MODEL_DIR, "package": None, "processors": self.processors()}
        options = self._folder_options() if self.is_folder else package
        try:
            # Without download_method=None, stanza goes to the network each time. Left to itself it also picks
            # a GPU, which workers that are forked afterwards cannot use.
            return stanza.Pipeline(
                "en", download_method=None, use_gpu=False, tokenize_pretokenized=True, logging_level="ERROR", **options
            )
        except Exception as error:  # torch, pickle and stanza each raise their own kinds for a damaged file
            raise SetupError(f"stanza cannot load {self.model} ({type(error).__name__}); install it again") from error

    def _folder_options(self) -> dict[str, Any]:
        files = {file.stem: str(file) for file in self.files()}
        steps = [step for step in (*_NEEDED, *_OPTIONAL) if step in files]
        options: dict[str, Any] = {f"{step}_model_path": files[step] for step in steps}
        for shared in ("pretrain", "forward_charlm", "backward_charlm"):
            if shared in files:
                options |= {f"{step}_{shared}_path": files[shared] for step in steps}
        return options | {
            "processors": ",".join(["tokenize", *steps]),
            "resources_filepath": str(Path(__file__).with_name("no_packages.json")),
            "allow_unknown_language": True,
        }

    def _parse(self, loaded: Any, note: "Note") -> Parse:
        words = ParserInput(note)
        sentences = loaded([sentence.shown for sentence in words.sentences]).sentences if words.sentences else []
        parse = words.assemble(_analysis(sentence.words, note.pack) for sentence in sentences)
        for ours, theirs in zip(words.sentences, sentences, strict=True):
            for entity in theirs.ents:
                first, last = (ours.offset + entity.words[end].id - 1 for end in (0, -1))
                parse.entities.append((parse.start[first], parse.end[last], entity.type.upper()))
            if "constituency" in loaded.processors:
                parse.brackets += _brackets(theirs.constituency, ours.offset)
        return parse


def _has_transformer_libraries() -> bool:
    return all(find_spec(library) for library in ("transformers", "peft"))


def _analysis(words: Sequence[Any], pack: "Pack") -> Analysis:
    lemma = [(word.lemma or word.text).lower() for word in words]
    pos = [word.upos for word in words]
    head = [word.head - 1 for word in words]
    dep = ["root" if word.head == 0 else "dep" if word.deprel == "root" else word.deprel for word in words]
    # Treebanks differ by age in these labels, and rules see one scheme.
    for word, label in enumerate(dep):
        if label in ("obl:unmarked", "nmod:unmarked"):
            dep[word] = bare_noun_label(label.partition(":")[0], lemma[word], pos[word], pack)
        elif label == "case" and lemma[word] == "by" and words[head[word]].deprel == "obl":
            verb = head[head[word]]
            passive = verb != ROOT and any(each.deprel == "aux:pass" and each.head - 1 == verb for each in words)
            if passive and bare_noun_label("obl", lemma[head[word]], pos[head[word]], pack) != "obl:tmod":
                dep[head[word]] = "obl:agent"
    return Analysis(lemma, [word.xpos or "XX" for word in words], pos, head, dep)


def _brackets(tree: Any, first: int) -> list[tuple[str, int, int]]:
    brackets = []
    waiting = [(tree, first)]
    while waiting:
        node, start = waiting.pop()
        if node.is_preterminal():
            continue
        parts, end = [], start
        for child in node.children:
            parts.append((child, end))
            end += len(child.leaf_labels())
        if node is not tree:
            brackets.append((node.label, start, end))
        waiting += reversed(parts)
    return brackets
