"""Run the speed benchmarks, each beside its baseline: ``python -m benchmarks [NAME...]``."""

import sys

import click

from benchmarks import memory, pages, scale, stored
from benchmarks.common import FILES, TREEBANKS

BENCHMARKS = {
    each.__name__: each
    for each in (memory.spread, memory.score, memory.read, stored.store, stored.demo, pages.pages, scale.scale)
}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
def main(names: tuple[str, ...]) -> None:
    if not all(file.is_file() for file in FILES):
        click.echo(f"Skipped: the treebanks are not in {TREEBANKS}. Name their folder in CTN_TREEBANKS.")
        return
    missed = 0
    for name in names or BENCHMARKS:
        for work, measured, target, met in BENCHMARKS[name]():
            click.echo(f"{work:64}{measured:48}{target:10}{'' if met is None else 'met' if met else 'MISSED'}")
            missed += met is False
    sys.exit(bool(missed))


if __name__ == "__main__":
    main()
