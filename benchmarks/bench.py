"""Running whole commands on notes, and what each costs."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from peers import REQUIREMENTS, peer_command

#: What start-up is measured on. It is enough to make every stage load what it needs.
SHORT_NOTE = "She was admitted on 3/4/2020 with chest pain. Two days later a stent was placed, and the pain resolved."
PROGRAMS = {"times": ["--only", "times"], "whole": [], "two jobs": ["--jobs", "2"]}

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_RSS_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
#: A run is repeated until it has had this many seconds, since short ones are the noisy ones.
_ENOUGH_SECONDS = 20
_ROUNDS_A_REPEAT, _ENOUGH_FOR_ROUNDS = 3, 120


@dataclass(frozen=True)
class Cost:
    """Seconds by the clock, seconds of CPU, and the peak megabytes of the largest process."""

    wall: float
    cpu: float
    memory: float


class Bench:
    """Measures our programs and the peers. A program is measured only once on the same notes."""

    def __init__(self, folder: Path, environments: Mapping[str, Path], repeats: int) -> None:
        self.folder = folder
        self.environments = environments
        self.repeats = repeats
        self._costs: dict[tuple[str, tuple[str, ...]], Cost] = {}

    def cost(self, program: str, texts: Sequence[str] = (SHORT_NOTE,)) -> Cost:
        """The best of a few runs, with rules already cached. With no texts, this is the program's start-up."""
        key = program, tuple(texts)
        if key not in self._costs:
            command = self._command(program, texts)
            if key[1] == (SHORT_NOTE,):
                # This fills the cache. Its notices are shown, since a stale model makes every start slower.
                self.run(command, quiet=False)
            self._costs[key] = self._best(command)
        return self._costs[key]

    def net(self, program: str, texts: Sequence[str]) -> Cost:
        """The cost with start-up time subtracted. Memory is the whole peak."""
        start = self.cost(program)
        return _less(self.cost(program, texts), start)

    def net_in_turns(self, *jobs: tuple[str, Sequence[str]]) -> list[Cost]:
        """Like `net` for each program and its texts, but run in turns, since the speed of a machine drifts."""
        starts = [self._command(program, [SHORT_NOTE]) for program, _ in jobs]
        wholes = [self._command(program, texts) for program, texts in jobs]
        for command in starts:
            self.run(command, quiet=False)
        rounds: list[list[Cost]] = []
        began = time.perf_counter()
        while len(rounds) < _ROUNDS_A_REPEAT * self.repeats and time.perf_counter() - began < _ENOUGH_FOR_ROUNDS:
            pairs = ((self.run(start), self.run(whole)) for start, whole in zip(starts, wholes, strict=True))
            rounds.append([_less(whole, start) for start, whole in pairs])
        return [
            Cost(median(it.wall for it in runs), median(it.cpu for it in runs), max(it.memory for it in runs))
            for runs in zip(*rounds, strict=True)
        ]

    def first_start(self, program: str) -> Cost:
        """The start-up of a program that has never run: its cache is empty."""
        return self._best(self._command(program, [SHORT_NOTE]), cached=False)

    def output(self, program: str) -> bytes:
        """What one of our programs wrote when it last ran."""
        return (self.folder / f"{program}.jsonl").read_bytes()

    def run(self, command: Sequence[str], *, cached: bool = True, quiet: bool = True) -> Cost:
        """Run a command to its end. If it fails, so does the benchmark."""
        cache = str(self.folder / "cache") if cached else tempfile.mkdtemp(dir=self.folder)
        environment = {**os.environ, **_ONE_THREAD, "TR_ENGINE_CACHE": cache}
        with tempfile.TemporaryFile("w+") as messages:
            began = time.perf_counter()
            process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=messages)
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - began
            process.returncode = os.waitstatus_to_exitcode(status)
            messages.seek(0)
            if process.returncode:
                sys.exit(f"{' '.join(command)} failed:\n{messages.read()}")
            if not quiet:
                sys.stderr.write(messages.read())
        return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / _RSS_UNITS_PER_MB)

    def _best(self, command: Sequence[str], *, cached: bool = True) -> Cost:
        runs: list[Cost] = []
        while len(runs) < self.repeats and sum(it.wall for it in runs) < _ENOUGH_SECONDS:
            runs.append(self.run(command, cached=cached))
        return Cost(min(it.wall for it in runs), min(it.cpu for it in runs), max(it.memory for it in runs))

    def _command(self, program: str, texts: Sequence[str]) -> list[str]:
        notes = self.folder / f"notes{hash(tuple(texts))}.jsonl"
        with notes.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps({"id": str(at), "text": text}) + "\n" for at, text in enumerate(texts))
        if program in REQUIREMENTS:
            return peer_command(program, self.environments.get(program), notes)
        output = self.folder / f"{program}.jsonl"
        return our_command("annotate", notes, "--date", "2024-03-01", "-o", output, *PROGRAMS[program])


def _less(whole: Cost, start: Cost) -> Cost:
    return Cost(max(whole.wall - start.wall, 0.01), max(whole.cpu - start.cpu, 0.01), whole.memory)


def our_command(*arguments: str | Path) -> list[str]:
    """`tr-engine` with these arguments."""
    return [sys.executable, "-m", "tr_engine", *map(str, arguments)]
