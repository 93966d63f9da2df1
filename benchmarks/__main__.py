"""Run the speed benchmarks, each beside its baseline: ``python -m benchmarks [NAME...]``."""

import subprocess
import sys

import click

from benchmarks import (
    commands,
    curve,
    memory,
    pages,
    released,
    seeds,
    spread,
    stored,
    surprisal,
)
from benchmarks.common import need_treebanks, show

_ALL = (
    memory.spread,
    memory.score,
    memory.read,
    stored.store,
    stored.demo,
    spread.timecourse,
    pages.pages,
    seeds.seeds,
    curve.curve,
    commands.commands,
    released.released,
    surprisal.surprisal,
    surprisal.best_words,
)
BENCHMARKS = {each.__name__: each for each in _ALL}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names: tuple[str, ...]) -> None:
    if len(names) != 1:
        # Each gets a process of its own, so that none finds another's caches or garbage.
        statuses = []
        for name in names or BENCHMARKS:
            statuses.append(subprocess.call([sys.executable, "-m", "benchmarks", name]))
        sys.exit(max(statuses))
    if names[0] not in ("demo", "seeds", "timecourse"):
        need_treebanks()
    sys.exit(not show(BENCHMARKS[names[0]]()))


if __name__ == "__main__":
    main()
