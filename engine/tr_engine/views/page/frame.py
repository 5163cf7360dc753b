"""What every web page of ours shares: its head, its policy of loading nothing, and its basic style."""

import base64
import hashlib
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

FOLDER = Path(__file__).parent
CLOSING = "</body>\n</html>\n"


def templates(folder: Path) -> Environment:
    """The templates in a folder. Whatever they are given is escaped."""
    return Environment(
        loader=FileSystemLoader(folder),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def opening(title: str, style: Path, scripts: Iterable[Path]) -> str:
    """A page up to the start of its body. The scripts run once the body has been read."""
    head = templates(FOLDER).get_template("head.html")
    return head.render(title=title, style=_joined([FOLDER / "base.css", style]), script=_joined(scripts), hashed=_hash)


def _joined(files: Iterable[Path]) -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
