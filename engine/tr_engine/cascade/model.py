"""A trained model: a folder with one part for each task, as JSON and plain arrays. Nothing in it is pickled."""

import io
import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from tr_engine.errors import ModelError, too_new
from tr_engine.locations import SHIPPED_MODEL
from tr_engine.support.cache import digest
from tr_engine.support.notices import notify
from tr_engine.support.outputs import narrow, withheld
from tr_learners import architectures
from tr_learners.linear import Arrays, LinearModel

#: docs/compatibility.md says which changes raise it.
FORMAT_VERSION = 2
ARCHITECTURES = tuple(architectures.ARCHITECTURES)
_MANIFEST = "model.json"
_PART = ".part.json"

S = TypeVar("S", bound=Struct)


class Measurement(Struct, array_like=True):
    """How a rule did on the training data, and the hash of the rule that was measured."""

    digest: str
    applied: int
    correct: int
    #: It has an example that passes, and so may decide on too few cases.
    vouched: bool = False
    #: A hash of the examples that were tried for that; empty if its figures made them needless.
    examples: str = ""


class CorpusRecord(Struct, frozen=True):
    name: str
    licence: str
    documents: int
    #: What tells it from other corpora, whatever it is called.
    identity: str = ""


class Design(Struct, frozen=True):
    """How a task's rules and SVM are put together and fitted."""

    architecture: str = "hybrid"
    #: The groups of facts that the SVM, and that the rules, may use. None is all of them.
    feature_groups: tuple[str, ...] | None = None
    rule_groups: tuple[str, ...] | None = None
    #: Facts, named without `e1.`, `(e1, e2)` or the like, that the SVM does not get.
    left_out: tuple[str, ...] = ()
    #: The optional layers of analysis that are in use.
    layers: tuple[str, ...] = ()
    #: The SVM's C. Of several, the best on a fifth of the documents is kept.
    costs: tuple[float, ...] = (0.1,)
    #: Facts, named without `e1.` or the like, with a C of their own. `rules` stands for the rules' verdicts.
    own_costs: tuple[tuple[str, float], ...] = ()
    #: What a rule that is a feature adds to its label's score, times its accuracy, on top of what the SVM learns.
    vote: float = 0.0
    #: These four go to `fit_linear`, which explains them.
    sharing: float = 1.0
    per_document: float = msgspec.field(default=0.0, name="habits")  # the key in stored models
    balance: float = 0.0
    chi_square: float = 0.0
    #: Whether unproven rules decide. None leaves it to cross-validation.
    unproven: bool | None = None

    def __post_init__(self) -> None:
        if self.architecture not in ARCHITECTURES:
            raise ValueError(f"unknown architecture {self.architecture}")


class Part(Struct):
    """What was learnt for one task, apart from its arrays."""

    corpora: list[CorpusRecord] = []
    parser: str | None = None
    design: Design = Design()
    labels: list[str] = []
    #: For each fact that was renamed after the SVM was fitted, the name that its features were hashed under.
    former_names: dict[str, str] = {}
    measurements: dict[str, Measurement] = {}
    #: How the rules did on each corpus but the shipped one, by its name. Only a rule's own lines go into these hashes.
    by_corpus: dict[str, dict[str, Measurement]] = {}
    #: The features that plugins declared, without which the SVM would silently do worse.
    added_facts: list[str] = []
    #: Whatever else the task's stage keeps, such as thresholds.
    extra: dict[str, Any] = {}


class _Version(Struct):
    format: int


class _Manifest(_Version):
    parser: str | None = None
    #: So that a part which was lost in copying is missed.
    parts: list[str] = []
    #: The shipped parts that it did without. Any other that it lacks came with a later release.
    without: list[str] = []


class Model:
    """Parts by name. Arrays stay compressed until they are needed."""

    def __init__(self, parser: str | None = None, origin: str = "the model") -> None:
        self.parser = parser
        self.origin = origin
        self.parts: dict[str, Part] = {}
        self._packed: dict[str, bytes] = {}
        #: The files and folders that it was made from. A saved copy is no more readable than they are.
        self.sources: list[Path] = []

    @classmethod
    def load(cls, folder: str | Path | None = None) -> "Model":
        """The model in `folder`, or the shipped one. Parts that are newer than it come from the shipped one."""
        path = Path(folder) if folder is not None else SHIPPED_MODEL
        if not (path / _MANIFEST).is_file():
            raise ModelError(f"{path}: no model here ({_MANIFEST} is missing); `tr-engine train -o` makes one")
        if (version := _decoded(path / _MANIFEST, _Version).format) > FORMAT_VERSION:
            raise ModelError(f"{path}: {too_new('model', version, FORMAT_VERSION)}")
        manifest = _decoded(path / _MANIFEST, _Manifest)
        homes = dict.fromkeys({*manifest.parts, *_parts_in(path)}, path)
        if version == 1:
            homes = dict.fromkeys(_parts_that_last(path, sorted(homes)), path)
        if newer := sorted(_parts_in(SHIPPED_MODEL) - {*homes, *manifest.without}):
            notify(f"{path} is older than these parts, which come from the shipped model: {', '.join(newer)}")
            homes |= dict.fromkeys(newer, SHIPPED_MODEL)
        model = cls(manifest.parser, str(path))
        model.sources = [] if path.resolve() == SHIPPED_MODEL else [path.resolve()]
        for name, home in sorted(homes.items()):
            model.parts[name] = _decoded(home / f"{name}{_PART}", Part)
            model._packed[name] = _bytes_of(home / f"{name}.npz")
            if version == 1 and home == path:
                model.parts[name].former_names = _former_names(name.partition(".")[0])
        return model

    def arrays(self, name: str) -> Arrays:
        """The arrays of a part."""
        try:
            with np.load(io.BytesIO(self._packed[name]), allow_pickle=False) as stored:
                return dict(stored)
        except (ValueError, OSError, EOFError, TypeError, RuntimeError, zipfile.BadZipFile, zlib.error):
            raise ModelError(f"{self.origin}: {name}.npz is damaged or holds more than plain arrays") from None

    def checksum(self, name: str) -> int:
        """A number that changes with the arrays of a part."""
        return zlib.crc32(self._packed[name])

    def linear(self, name: str) -> LinearModel:
        """The linear classifier of a part."""
        try:
            return LinearModel.from_arrays(self.arrays(name))
        except (KeyError, ValueError):
            raise ModelError(f"{self.origin}: {name}.npz is damaged; copy or train the model again") from None

    def put(self, name: str, part: Part, arrays: Arrays) -> None:
        """Add or replace a part."""
        packed = io.BytesIO()
        np.savez_compressed(packed, allow_pickle=False, **arrays)
        self.parts[name], self._packed[name] = part, packed.getvalue()

    def copy(self) -> "Model":
        """A model whose parts can be replaced without changing this one."""
        other = Model(self.parser, self.origin)
        other.parts, other._packed = dict(self.parts), dict(self._packed)
        other.sources = list(self.sources)
        return other

    def save(self, folder: str | Path) -> None:
        """Write the model, all at once or not at all. Other files in an earlier model's folder are kept."""
        path = Path(folder).resolve()
        check_destination(path)
        draft, earlier = (path.with_name(f".{path.name}.{os.getpid()}.{role}") for role in ("new", "old"))
        without = sorted(_parts_in(SHIPPED_MODEL) - self.parts.keys())
        try:
            mask = withheld(self.sources, path)
            draft.mkdir(0o777 & ~mask, parents=True)
            if path.exists():
                stale = {name + suffix for name in _parts_in(path) for suffix in (_PART, ".npz")}
                shutil.copytree(path, draft, ignore=lambda *_: stale, dirs_exist_ok=True)
                narrow(draft, mask)
            (draft / _MANIFEST).write_bytes(
                _as_json(_Manifest(FORMAT_VERSION, self.parser, sorted(self.parts), without))
            )
            for name, part in self.parts.items():
                (draft / f"{name}{_PART}").write_bytes(_as_json(part))
                (draft / f"{name}.npz").write_bytes(self._packed[name])
            for file in filter(Path.is_file, draft.iterdir()):
                narrow(file, mask)
            if path.exists():
                path.rename(earlier)
            draft.rename(path)
        except OSError as error:
            raise ModelError(f"{path}: the model cannot be written: {error.strerror}") from None
        finally:
            if earlier.exists() and not path.exists():
                earlier.rename(path)
            for leftover in (draft, earlier):
                shutil.rmtree(leftover, ignore_errors=True)


def shipped_measurements(name: str) -> dict[str, Measurement]:
    """The figures of the rules in a part of the shipped model."""
    file = SHIPPED_MODEL / f"{name}{_PART}"
    return _decoded(file, Part).measurements if file.is_file() else {}


def check_destination(path: Path) -> None:
    """Refuse a place where saving a model would replace something else."""
    if path.exists() and not (path / _MANIFEST).is_file() and (not path.is_dir() or any(path.iterdir())):
        raise ModelError(f"{path}: this exists and holds no model; name a new or empty folder")


def _parts_that_last(path: Path, names: list[str]) -> list[str]:
    """The parts of a format-1 model that its owner trained, and that still mean what they did. The lost are named."""
    from tr_engine.language.upgrading.record import record
    from tr_engine.language.upgrading.retired import retired

    kept = []
    for name in names:
        files = [_bytes_of(path / f"{name}{suffix}") for suffix in (_PART, ".npz")]
        task, _, profile = name.partition(".")
        if digest(*files) == record().parts.get(name):
            continue
        if row := retired("part", task):
            chosen = "" if profile in ("", "clinical") else f" --profile {profile}"
            notify(
                f"{path}: its part {name} is not used, since {row.advice}; the shipped model serves until you run "
                f"`tr-engine train YOUR_CORPUS --model {path}{chosen} -o NEW_MODEL`"
            )
        else:
            kept.append(name)
    return kept


def _former_names(task: str) -> dict[str, str]:
    from tr_engine.language.upgrading.retired import rows

    return {row.new: row.old for row in rows() if row.kind == "fact" and row.new and task in row.blocks}


def _parts_in(folder: Path) -> set[str]:
    # A Mac leaves a hidden ._ file beside each one that it copies to another file system.
    return {file.name.removesuffix(_PART) for file in folder.glob(f"[!.]*{_PART}")}


def _bytes_of(file: Path) -> bytes:
    with _damage_in(file):
        return file.read_bytes()


def _decoded(file: Path, shape: type[S]) -> S:
    with _damage_in(file):
        return msgspec.json.decode(file.read_bytes(), type=shape)


@contextmanager
def _damage_in(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, msgspec.DecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise ModelError(f"{file}: the model is damaged ({cause}); copy or train it again") from None


def _as_json(value: Struct) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value, order="deterministic"), indent=1) + b"\n"
