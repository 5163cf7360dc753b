"""The programs that we are measured against, each in an environment of its own."""

import subprocess
import sys
import venv
from importlib.metadata import version
from pathlib import Path

from tr_engine.locations import SHIPPED_PARSER, cache_folder

REQUIREMENTS = {
    "openmed": "openmed==3.1.0",
    "timexy": "timexy==0.1.3",
    "medspacy": "medspacy==1.3.1",
    "spacy": f"spacy=={version('spacy')}",
}


def peer_command(peer: str, environment: Path | None, notes: Path) -> list[str]:
    """The command that runs a peer on these notes. With no environment given, one is made and kept."""
    python = (environment or _made(peer)) / "bin" / "python"
    command = [str(python), str(Path(__file__).with_name("run_peer.py")), peer, str(notes)]
    return [*command, str(SHIPPED_PARSER)] if peer == "spacy" else command


def _made(peer: str) -> Path:
    folder = cache_folder() / "peers" / REQUIREMENTS[peer].replace("==", "-")
    if not (ready := folder / "ready").exists():
        print(f"installing {REQUIREMENTS[peer]} in {folder}", file=sys.stderr)
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", REQUIREMENTS[peer]], check=True)
        ready.touch()
    return folder
