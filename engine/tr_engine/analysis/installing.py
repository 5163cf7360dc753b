"""Fetching a parser's model that is not shipped. This is the only code that uses the network.

Only the command line calls it.
"""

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

#: Seconds that one download may take. The largest models are over a gigabyte.
TIME_LIMIT = 30 * 60

_SPACY_MODELS = "3.8.0"
# Each download is a process of its own, so that it can be stopped at the time limit.
_WHEEL_DOWNLOAD = """
import shutil, socket, sys, urllib.request
socket.setdefaulttimeout(30)
wheel, _ = urllib.request.urlretrieve(sys.argv[1], sys.argv[2] + ".zip")
shutil.unpack_archive(wheel, sys.argv[2])
"""
_STANZA_DOWNLOAD = (
    "import stanza, sys; stanza.download('en', package=None, processors=dict(a.split('=') for a in sys.argv[1:]))"
)
_TRANSFORMER_DOWNLOAD = "import sys; from stanza.models.common.bert_embedding import load_bert; load_bert(sys.argv[1])"


def install_parser(spec: str = "spacy") -> Parser:
    """Fetch the model of the parser that `spec` names, unless it is there already, and return that parser."""
    parser = load_parser(spec)
    if parser.installed():
        return parser
    if isinstance(parser, SpacyParser) and parser.model.isidentifier():
        _install_spacy(parser.model)
    elif isinstance(parser, StanzaParser) and not parser.is_folder:
        _install_stanza(parser)
    if not parser.installed():
        raise SetupError(f"{spec}: no such model; name a model, or a folder that holds one (see docs/analysis.md)")
    return parser


def _install_stanza(parser: StanzaParser) -> None:
    parser.require_libraries()
    offline = "copy stanza's models from another machine (see docs/stanza.md)"
    if not parser.files():
        choices = [f"{step}={package}" for step, package in parser.processors().items()]
        _fetch(parser.name, [sys.executable, "-c", _STANZA_DOWNLOAD, *choices], offline)
    # Only the files that are now here show whether they need a transformer.
    if transformer := parser.missing_transformer():
        parser.require_libraries()
        _fetch(transformer, [sys.executable, "-c", _TRANSFORMER_DOWNLOAD, transformer], offline)


def _install_spacy(model: str) -> None:
    from spacy.about import __download_url__

    release, target = f"{model}-{_SPACY_MODELS}", models_folder() / model
    wheel = f"{__download_url__}/{release}/{release}-py3-none-any.whl"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Fetched beside its place and then renamed, so that no process ever sees half a model.
        with TemporaryDirectory(prefix=".fetching-", dir=target.parent) as scratch:
            draft = Path(scratch, "model")
            if micromamba := shutil.which("micromamba"):
                package = f"spacy-model-{model}={_SPACY_MODELS}"
                command = [micromamba, "create", "-y", "-p", str(draft), "-c", "conda-forge", "--no-deps", package]
            else:
                command = [sys.executable, "-c", _WHEEL_DOWNLOAD, wheel, str(draft)]
            _fetch(model, command, f"carry in {wheel} and run `pip install --no-deps` on it")
            fetched = next((path.parent for path in sorted(draft.rglob("config.cfg"))), None)
            if fetched is not None:
                _put_in_place(fetched, target)
    except OSError as error:
        raise SetupError(f"{target.parent}: {error.strerror}; set TR_ENGINE_PARSER to a model's folder") from None


def _put_in_place(fetched: Path, target: Path) -> None:
    if target.exists() and model_inside(target) is None:
        shutil.rmtree(target, ignore_errors=True)
    try:
        fetched.rename(target)
    except OSError:
        # Another process may have got there first, with the same model.
        if model_inside(target) is None:
            raise


def _fetch(model: str, command: list[str], offline: str) -> None:
    """Run a download. `offline` tells a machine with no network what to do instead."""
    notify(f"fetching the parser's model {model}; this is done once")
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", timeout=TIME_LIMIT
        )
        if not done.returncode:
            return
        cause = (done.stderr.strip() or done.stdout.strip() or "no message").splitlines()[-1].strip()
    except subprocess.TimeoutExpired:
        cause = f"not done in {TIME_LIMIT} seconds"
    raise SetupError(
        f"could not fetch {model} ({cause[:200]}); check its name, the network and HTTPS_PROXY, or {offline}"
    )
