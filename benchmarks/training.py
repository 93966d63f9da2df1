"""Time, memory and held-out perplexity of each model with its defaults.

    python benchmarks/training.py CORPUS... [--models lstm,gpt2] [--threads 1]

Each model trains in a fresh process, so that its peak memory is its own. Times leave out reading the corpus.
"""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import click
import pandas as pd
from threadpoolctl import threadpool_limits

from ctn.corpora.corpus import Corpus
from ctn.corpora.reading import read_corpus
from ctn.models import TRAINED, trainable
from ctn.views.text import table_text


def measure(name: str, corpus: Corpus, threads: int | None) -> dict[str, float | str]:
    """Train one model, and return what it cost and its report."""
    kind = trainable(name)
    preset = kind.preset_for(corpus)
    wall, cpu = time.perf_counter(), time.process_time()
    with threadpool_limits(threads):
        model = kind.train(corpus, kind.presets[preset])
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cost = {"wall_s": time.perf_counter() - wall, "cpu_s": time.process_time() - cpu, "peak_gb": peak / 1e9}
    return {"model": name, "preset": preset, **cost, **model.report}


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True)
@click.option("--models", default=",".join(TRAINED), show_default=True)
@click.option("--threads", type=click.IntRange(1), help="By default, one a core.")
def main(files: tuple[str, ...], models: str, threads: int | None) -> None:
    corpus, rows = read_corpus(files), []
    for name in models.split(","):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            rows.append(pool.submit(measure, name, corpus, threads).result())
        click.echo(rows[-1], err=True)
    click.echo(table_text(pd.DataFrame(rows)), nl=False)


if __name__ == "__main__":
    main()
