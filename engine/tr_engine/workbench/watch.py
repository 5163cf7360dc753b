"""Doing something again whenever a rule pack changes."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tr_engine.cascade.pack import Folders, pack_paths
from tr_engine.cascade.pack_folders import stack
from tr_engine.errors import TrEngineError

if TYPE_CHECKING:
    from watchfiles import Change

_WAKE_MILLISECONDS = 500


def watch(folders: Folders, action: Callable[[], object]) -> int:
    """Run `action` now and after each change to the pack, until Ctrl-C. Its errors are shown and the watch goes on."""
    import watchfiles

    paths = pack_paths(folders)
    if absent := next((path for path in paths if not path.is_dir()), None):
        raise TrEngineError(f"{absent}: no such folder; name a folder of .tr files (`tr-engine init` makes one)")
    folder = paths[-1].resolve()
    with suppress(TrEngineError):  # the first run reports it
        paths = [pack.path for pack in stack(paths)]

    def matters(_: "Change", path: str) -> bool:
        changed = Path(path)
        # A folder that is moved brings no event for each file in it.
        return not changed.name.startswith(".") and (changed.suffix.lower() in (".tr", ".yaml") or changed.is_dir())

    # The first run waits until the watch has begun, so that an edit saved during that run is not missed.
    batches = watchfiles.watch(*paths, watch_filter=matters, rust_timeout=_WAKE_MILLISECONDS, yield_on_timeout=True)
    with suppress(KeyboardInterrupt):
        for number, changes in enumerate(batches):
            if changes or number == 0:
                _attempt(action)
                print(f"watching {folder}; Ctrl-C stops\n", file=sys.stderr, flush=True)
    return 0


def _attempt(action: Callable[[], object]) -> None:
    try:
        action()
    except (TrEngineError, FileNotFoundError) as error:  # editors remove a file for a moment as they save it
        print(error, file=sys.stderr)
    sys.stdout.flush()
