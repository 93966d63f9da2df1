"""How good and how quick `ctn design` is, in four conditions.

    python -m benchmarks.design everyday.ctn [--model hf:NAME] [--out FILE]

The 40 contexts of design_contexts.csv were written before any proposal was seen, and nothing was
chosen on them. They are run twice: as they are, and with the file's own typical nouns. For the
timing, design_practice.tsv makes them up to 200. The exit status is 1 if a target is missed.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import pandas as pd

import ctn
from benchmarks.common import Figure, command, show, under
from benchmarks.fit_design import PRACTICE

CONTEXTS = Path(__file__).with_name("design_contexts.csv")
CONDITIONS = "typical,atypical,related,anomalous"
LEAST_IN_ORDER = 0.85
TIMED_CONTEXTS = 200
MOST_SECONDS = 30


def outside_check(network: ctn.Network, stimuli: pd.DataFrame, model: str) -> Iterator[Figure]:
    """Yield how often a pretrained model, which has no part in the choice, agrees with it."""
    lacking_sets = stimuli["set"][stimuli["word"].isna()]
    filled = stimuli[~stimuli["set"].isin(lacking_sets)]
    filled = filled[["set", "condition", "word", "sentence"]]
    totals = ctn.surprisal(network, filled, "sentence", [model], totals=True)
    bits = totals.pivot_table(index="set", columns="condition", values=f"{model}_total")
    yield Figure("contexts with a full set", f"{len(bits)} of {stimuli['set'].nunique()}", "", None)

    is_in_order = (bits["typical"] < bits["atypical"]) & (bits["atypical"] < bits["anomalous"])
    share = is_in_order.mean()
    yield Figure(
        f"{model}: typical above atypical above anomalous",
        f"{is_in_order.sum()} of {len(bits)} sets ({share:.0%})",
        f">= {LEAST_IN_ORDER:.0%}",
        share >= LEAST_IN_ORDER,
    )
    is_below_typical = bits["typical"] < bits["related"]
    yield Figure(f"{model}: typical above related", f"{is_below_typical.sum()} sets", "", None)


def timing(archive: str) -> Iterator[Figure]:
    """Yield the time of the whole command, with opening the network and parsing."""
    contexts = pd.concat([pd.read_csv(CONTEXTS), pd.read_csv(PRACTICE, sep="\t")])
    contexts = contexts[["context"]][:TIMED_CONTEXTS]
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder, "contexts.csv")
        contexts.to_csv(table, index=False)
        options = ["--cue", "context", "--conditions", CONDITIONS, "--from", archive]
        seconds, _ = command("design", table, *options)
    yield under(f"ctn design, {len(contexts)} contexts", seconds, MOST_SECONDS)


@click.command(help=__doc__)
@click.argument("archive")
@click.option("--model", default="hf:FacebookAI/roberta-base", show_default=True)
@click.option("--out", help="Write the 40 contexts' stimuli to this .csv file, to read them.")
def main(archive: str, model: str, out: str | None) -> None:
    network = ctn.Network.from_files(archive)
    designs = {
        "proposed": ctn.design(network, CONTEXTS, "context", conditions=CONDITIONS),
        "given": ctn.design(network, CONTEXTS, "context", conditions=CONDITIONS, typical="noun"),
    }
    if out:
        pd.concat(designs, names=["typical", "row"]).to_csv(out)

    agreements = []
    for origin, stimuli in designs.items():
        print(f"With {origin} typical nouns:")
        agreements.append(show(outside_check(network, stimuli, model)))
    is_quick = show(timing(archive))
    sys.exit(not (all(agreements) and is_quick))


if __name__ == "__main__":
    main()
