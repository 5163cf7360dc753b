"""Fetching a parser's model. This is the only code that uses the network, and only the command line calls it."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tr_engine.analysis.parse import Parser
from tr_engine.analysis.parsers import load_parser
from tr_engine.analysis.spacy_parser import SpacyParser, model_inside, models_folder
from tr_engine.analysis.stanza_parser import StanzaParser
from tr_engine.errors import SetupError
from tr_engine.support.notices import notify

_SPACY_MODELS = "3.8"
_STANZA_DOWNLOAD = (
    "import stanza, sys; stanza.download('en', package=None, processors=dict(a.split('=') for a in sys.argv[1:]))"
)


def install_parser(spec: str = "spacy") -> Parser:
    """Fetch the model of the parser that `spec` names, unless it is there already, and return that parser."""
    parser = load_parser(spec)
    if parser.installed():
        return parser
    if isinstance(parser, SpacyParser) and parser.model.isidentifier():
        _install_spacy(parser.model)
    elif isinstance(parser, StanzaParser) and not parser.is_folder:
        parser.require_library()
        choices = [f"{step}={package}" for step, package in parser.processors().items()]
        _fetch(parser.name, [sys.executable, "-c", _STANZA_DOWNLOAD, *choices])
    if not parser.installed():
        raise SetupError(f"{spec}: no such model; name a model, or a folder that holds one (see docs/analysis.md)")
    return parser


def _install_spacy(model: str) -> None:
    target = models_folder() / model
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Fetched beside its place and then renamed, so that no process ever sees half a model.
        with TemporaryDirectory(prefix=".fetching-", dir=target.parent) as scratch:
            draft = Path(scratch, "model")
            _fetch(model, _spacy_command(model, draft))
            fetched = next((path.parent for path in sorted(draft.rglob("config.cfg"))), None)
            if fetched is not None:
                _put_in_place(fetched, target)
    except OSError as error:
        raise SetupError(f"{target.parent}: {error.strerror}; set TR_ENGINE_PARSER to a model's folder") from None


def _spacy_command(model: str, folder: Path) -> list[str]:
    if micromamba := shutil.which("micromamba"):
        package = f"spacy-model-{model}={_SPACY_MODELS}"
        return [micromamba, "create", "-y", "-p", str(folder), "-c", "conda-forge", "--no-deps", package]
    return [sys.executable, "-m", "spacy", "download", model, "--no-deps", "--target", str(folder)]


def _put_in_place(fetched: Path, target: Path) -> None:
    if target.exists() and model_inside(target) is None:
        shutil.rmtree(target, ignore_errors=True)
    try:
        fetched.rename(target)
    except OSError:
        # Another process may have got there first, with the same model.
        if model_inside(target) is None:
            raise


def _fetch(model: str, command: list[str]) -> None:
    notify(f"fetching the parser's model {model}; this is done once")
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = (done.stderr.strip() or done.stdout.strip() or "no message").splitlines()[-1].strip()
        raise SetupError(
            f"could not fetch {model} ({cause[:200]}); check its name and the network, then run `tr-engine setup`, "
            "or name a folder that holds the model (see docs/analysis.md)"
        )
