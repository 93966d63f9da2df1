"""What the benchmarks share: their corpus, clocks, a server, and one table of results."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click
import numpy as np
import psutil

import ctn
from ctn.api.store import Store
from ctn.cues.lookup import WordLookup
from ctn.server.private import PrivateServer

_USUAL_TREEBANKS = Path(__file__).parents[2] / "shared" / "data" / "treebanks"
TREEBANKS = Path(os.environ.get("CTN_TREEBANKS") or _USUAL_TREEBANKS)
FILES = [TREEBANKS / f"{name}.conllu.gz" for name in ("childes", "ewt", "gum")]
FEWEST_USES = 5
"""Of a word that is drawn for a question."""

_VERDICTS = {None: "", True: "met", False: "MISSED"}
_SHORT_COMMAND = 2
"""For so many seconds a command is watched closely, and its workers are not looked for."""


class Figure(NamedTuple):
    """A measurement, with its target and whether it meets that."""

    work: str
    measured: str
    target: str
    met: bool | None


def show(figures: Iterable[Figure]) -> bool:
    """Print figures as they come, and return whether all met their targets."""
    verdicts = []
    for work, measured, target, met in figures:
        click.echo(f"{work:70}{measured:56}{target:10}{_VERDICTS[met]}")
        verdicts.append(met is None or met)
    return all(verdicts)


def faster(work: str, ours: float, theirs: float, least: float) -> Figure:
    ratio = theirs / ours
    measured = f"{ratio:.1f}x faster ({ours:.3g} s beside {theirs:.3g} s)"
    return Figure(work, measured, f">= {least}x", ratio >= least)


def at_most(work: str, ours: float, theirs: float, most: float) -> Figure:
    ratio = ours / theirs
    measured = f"{ratio:.1f}x ({ours:.3g} s beside {theirs:.3g} s)"
    return Figure(work, measured, f"<= {most}x", ratio <= most)


def under(work: str, value: float, limit: float | None, unit: str = "s") -> Figure:
    measured = f"{value:.3g} {unit}"
    if limit is None:
        return Figure(work, measured, "", None)
    return Figure(work, measured, f"< {limit} {unit}", value < limit)


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times)


def command(*arguments: object, code: Path | None = None) -> tuple[float, float]:
    """Run ctn as a process of its own. Return its seconds, and its peak GB with its workers.

    `code` is a folder that has another version of the package.
    """
    line = [sys.executable, "-m", "ctn", *map(str, arguments)]
    with tempfile.TemporaryFile() as messages:
        start = time.perf_counter()
        process = psutil.Popen(line, cwd=code, stdout=subprocess.DEVNULL, stderr=messages)
        peak_bytes = 0
        status = None
        while status is None:
            is_long = time.perf_counter() - start > _SHORT_COMMAND
            with suppress(psutil.NoSuchProcess):
                peak_bytes = max(peak_bytes, _memory(process, with_workers=is_long))
            with suppress(psutil.TimeoutExpired):
                status = process.wait(0.2 if is_long else 0.01)
        elapsed = time.perf_counter() - start

        if status != 0:
            messages.seek(0)
            raise SystemExit(f"ctn {arguments[0]} failed: {messages.read().decode()[-1000:]}")
    return elapsed, peak_bytes / 1e9


def _memory(process: psutil.Process, *, with_workers: bool) -> int:
    """Return the bytes that a process holds. Neo4j is none of its workers."""
    processes = [process]
    if with_workers:
        processes += process.children(recursive=True)
    return sum(each.memory_info().rss for each in processes if each.name() != "java")


@cache
def english() -> ctn.Network:
    return ctn.Network.from_files(FILES)


def need_treebanks() -> None:
    if not all(file.is_file() for file in FILES):
        click.echo(
            f"Skipped: the treebanks are not in {TREEBANKS}. Name their folder in CTN_TREEBANKS."
        )
        sys.exit()


def some_words(network: ctn.Network, count: int, pos: str = "noun", seed: int = 0) -> list[str]:
    """Draw words as stimuli would: evenly from those that occur at least five times."""
    lookup = WordLookup(network.structure)
    words = []
    for word, entry in sorted(network.corpus.lexicon.words.items()):
        if entry.count >= FEWEST_USES and entry.pos == pos and lookup.cue(word).words == (word,):
            words.append(word)
    return np.random.default_rng(seed).choice(words, count, replace=False).tolist()


@contextmanager
def new_home() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["CTN_HOME"] = home
        os.environ.pop("NEO4J_URI", None)
        try:
            yield
        finally:
            PrivateServer().stop(patience=0)


@contextmanager
def fresh_server() -> Iterator[Store]:
    """Yield the store of a new home, whose server has just started."""
    with new_home(), ctn.connect() as store:
        yield store


def server_gb() -> float:
    return psutil.Process(PrivateServer().status()["pid"]).memory_info().rss / 1e9
