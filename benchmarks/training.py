"""Time, memory and held-out perplexity of each model with its defaults.

    python benchmarks/training.py CORPUS... [--models lstm,gpt2] [--threads 1]

Each model trains in a fresh process, so that its peak memory is its own. Times leave out reading
the corpus.
"""

import multiprocessing
import os
import time
from concurrent.futures import ProcessPoolExecutor, wait

import click
import pandas as pd
import psutil
from threadpoolctl import threadpool_limits

from ctn.corpora.corpus import Corpus
from ctn.corpora.reading import read_corpus
from ctn.models import TRAINED, trainable
from ctn.views.text import table_text


def measure(name: str, corpus: Corpus, threads: int | None) -> dict[str, float | str]:
    """Train one model, and return what it cost and its report."""
    kind = trainable(name)
    preset = kind.preset_for(corpus)
    wall = time.perf_counter()
    cpu = time.process_time()
    with threadpool_limits(threads):
        model = kind.train(corpus, kind.presets[preset])
    cost = {"wall_s": time.perf_counter() - wall, "cpu_s": time.process_time() - cpu}
    return {"model": name, "preset": preset, **cost, **model.report}


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True)
@click.option("--models", default=",".join(TRAINED), show_default=True)
@click.option("--threads", type=click.IntRange(1), help="By default, one a core.")
def main(files: tuple[str, ...], models: str, threads: int | None) -> None:
    corpus = read_corpus(files)
    rows = []
    for name in models.split(","):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            worker = psutil.Process(pool.submit(os.getpid).result())
            peak = 0
            measured = pool.submit(measure, name, corpus, threads)
            while wait([measured], 0.05).not_done:
                peak = max(peak, worker.memory_info().rss)
            rows.append(measured.result() | {"peak_gb": peak / 1e9})
        click.echo(rows[-1], err=True)
    click.echo(table_text(pd.DataFrame(rows)), nl=False)


if __name__ == "__main__":
    main()
