"""Two guards on an output: one run writes it at a time, and it is no more readable than what it was made from."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from tr_engine.errors import TrEngineError

_GROUP, _OTHERS = stat.S_IRWXG, stat.S_IRWXO


@contextmanager
def claimed(output: Path | None, inputs: Iterable[Path], *, folder: bool = False) -> Iterator[None]:
    """Lock an output and limit its permissions. Wrap a command's whole run in it, since it sets the umask."""
    if output is None or (output.exists() and not (output.is_file() or output.is_dir())):
        yield
        return
    real = output.resolve()
    mask = withheld(inputs, real)
    with ExitStack() as stack:
        usual = os.umask(0o077)
        stack.callback(os.umask, usual)
        os.umask(usual | mask)
        stack.enter_context(
            _locked(real / ".tr-engine.lock" if folder else real.with_name(f".{real.name}.lock"), output)
        )
        if real.is_file():
            narrow(real, mask)
        yield


def withheld(inputs: Iterable[Path], output: Path) -> int:
    """The permissions that an output must lack, so that whoever cannot read an input cannot read it either."""
    real = output.resolve()
    above = set(real.parents)
    home = next(place for place in (real, *real.parents) if place.exists()).stat()
    # A new file gets the group of its folder on some systems, and that of its maker on others.
    inherits = real.is_file() or home.st_mode & stat.S_ISGID or sys.platform != "linux"
    group = home.st_gid if inherits else os.getegid()

    def barred(found: os.stat_result, group_bit: int, others_bit: int) -> int:
        by_others = bool(found.st_mode & others_bit)
        by_group = bool(found.st_mode & group_bit) and (by_others or found.st_gid == group)
        return (0 if by_group else _GROUP) | (0 if by_others and by_group else _OTHERS)

    @cache
    def barred_by(folder: Path) -> int:
        # A folder that holds the output too guards both alike.
        if folder in above or folder == folder.parent:
            return 0
        return barred(folder.stat(), stat.S_IXGRP, stat.S_IXOTH) | barred_by(folder.parent)

    mask = 0
    for path in _with_contents(inputs):
        with suppress(OSError, ValueError):  # the reader reports it
            found = os.fstat(sys.stdin.fileno()) if str(path) == "-" else path.stat()
            if not stat.S_ISREG(found.st_mode):  # nothing shows who may read what comes through a pipe
                return _GROUP | _OTHERS
            mask |= barred(found, stat.S_IRGRP, stat.S_IROTH)
            mask |= 0 if str(path) == "-" else barred_by(path.resolve().parent)
    return mask


def narrow(path: Path, mask: int) -> None:
    """Take these permissions from a file or folder."""
    if (mode := stat.S_IMODE(path.stat().st_mode)) & mask:
        path.chmod(mode & ~mask)


def _with_contents(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        if str(path) == "-" or not os.path.isdir(path):  # noqa: PTH112 (it never raises)
            yield path
            continue
        for folder, _, names in os.walk(path):
            yield from (Path(folder, name) for name in names if not name.startswith("."))


@contextmanager
def _locked(lock: Path, output: Path) -> Iterator[None]:
    """The system frees the lock when its process ends, so a run that was killed blocks no other."""
    made = [folder for folder in lock.parents if not folder.exists()]
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        file = lock.open("ab")
    except OSError as error:
        raise TrEngineError(f"{output}: {error.strerror}") from None
    with file:
        if not _take(file.fileno(), lock):
            raise TrEngineError(f"{output}: another run is writing this; wait until it ends, or name another output")
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()
                for folder in made:  # a run that wrote nothing leaves nothing
                    folder.rmdir()


def _take(descriptor: int, lock: Path) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            # Unlike flock, this is not handed down to forked workers, which can outlive a killed run.
            os.lockf(descriptor, os.F_TLOCK, 0)
        # The run that held it may have removed the file since we opened it.
        return os.path.samestat(os.fstat(descriptor), lock.stat())
    except OSError as error:
        # Some network drives have no locks, and must still be written to.
        return error.errno not in (errno.EACCES, errno.EAGAIN, errno.ENOENT)
