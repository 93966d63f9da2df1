"""One large corpus, built into Neo4j and asked: ``python -m benchmarks.scale``.

It needs 45 GB of disk.
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import click

from benchmarks.common import (
    FILES,
    Figure,
    command,
    fresh_server,
    need_treebanks,
    seconds,
    server_gb,
    show,
    under,
)
from benchmarks.growing import grown, more_text, stimuli
from ctn.api.store import Store
from ctn.server.private import PrivateServer
from ctn.util.folders import home

QUESTIONS = 10
SCORED_ROWS = 1000


def asked(store: Store, folder: Path) -> Iterator[Figure]:
    """Yield the times of questions, each the median over several cues that are asked once."""
    network = store.network("n")
    cues = stimuli(4 * QUESTIONS + 1)[["verb", "object"]].to_numpy().tolist()

    def in_python() -> None:
        network.query(cues.pop(), role="with")

    def in_cypher(model: str) -> None:
        query = "CALL ctn.query('n', $cue, $options) YIELD word"
        store.cypher(query, cue=cues.pop(), options={"model": model, "role": "with"})

    def as_command() -> None:
        command("query", " ".join(cues.pop()), "--role", "with", "-n", "n")

    yield under("the first query", seconds(in_python), None)
    yield under("a later one in Cypher", seconds(partial(in_cypher, "ctn-expect"), QUESTIONS), 1)
    yield under("a later one in Python", seconds(in_python, QUESTIONS), 1)
    yield under("a later one as a command", seconds(as_command, QUESTIONS), None)
    yield under("the model ctn in Cypher", seconds(partial(in_cypher, "ctn"), QUESTIONS), None)

    items = folder / "items.csv"
    stimuli(SCORED_ROWS).to_csv(items)
    options = ["--cue", "verb,object", "--candidate", "tool", "--role", "with", "-n", "n"]
    scoring_seconds, _ = command("score", items, *options)
    yield under(f"ctn score of {SCORED_ROWS:,} stimuli", scoring_seconds, None)
    yield under("the server's memory", server_gb(), None, "GB")


def scale(files: list[Path], folder: Path) -> Iterator[Figure]:
    with fresh_server() as store:
        command("build", more_text(folder / "few.conllu.gz", 1_000))  # so that the home is in use
        build_seconds, peak_gb = command("build", *files, "-n", "n")
        yield under("ctn build, beside another network", build_seconds / 60, 30, "min")
        yield under("its memory, with its workers", peak_gb, 6, "GB")
        for things, count in store.network("n").structure.sizes.items():
            yield Figure(things, f"{count:,}", "", None)

        yield from asked(store, folder)

        PrivateServer().stop()  # which writes out what its cache holds
        disk_bytes = sum(file.stat().st_size for file in home().rglob("*"))
        yield under("on disk", disk_bytes / 1e9, None, "GB")


@click.command(help=__doc__)
@click.option("--tokens", default=100e6, show_default=True)
@click.option(
    "--more",
    type=Path,
    metavar="FILE",
    help="The text to add to the treebanks.  [default: make it]",
)
def main(tokens: float, more: Path | None) -> None:
    need_treebanks()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [*FILES, more] if more else grown(folder, tokens)
        sys.exit(not show(scale(files, folder)))


if __name__ == "__main__":
    main()
