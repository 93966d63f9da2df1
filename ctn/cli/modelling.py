"""Commands that train models and set their scores side by side."""

from typing import TYPE_CHECKING, Any

import click

from ctn.cli.asking import candidate_options, candidates
from ctn.cli.options import (
    commas,
    device_option,
    emit,
    encoding,
    format_option,
    measure_option,
    network_options,
    prompt_option,
    set_option,
    stack,
)
from ctn.progress import log

if TYPE_CHECKING:
    from ctn.network.base import BaseNetwork

models_option = click.option("--models", metavar="A,B", callback=commas, help="[default: ctn and all trained models]")
stimulus_options = stack(
    click.option("--cue", required=True, metavar="COLS", help="The columns whose words are the cue, in order."),
    click.option("--candidate", required=True, metavar="COL", help="The column of the word to be scored."),
    click.option("--role", help="Every candidate's role: subject, object or a preposition."),
    click.option("--role-column", metavar="COL", help="The column of each candidate's role."),
    models_option,
    measure_option,
    prompt_option,
    device_option,
    click.option("--store", is_flag=True, help="Write the scores into the graph."),
)


@click.command()
@click.argument("model")
@click.option("--as", "label", metavar="LABEL", help="What to call the trained model.  [default: MODEL]")
@click.option("--replace", is_flag=True, help="Replace a model of that name, and drop its scores.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, show_default=True, help="For weights and order.")
@click.option("--preset", help="The settings to start from.  [default: those that suit the corpus]")
@set_option
@device_option
@network_options
@format_option
def train(network: "BaseNetwork", model: str, changes: dict[str, str], output: str, **options: Any) -> None:
    """Train MODEL on a network's sentences.

    MODEL is lstm, lstm-reversed, gpt2, dual-path, hal-sum, hal-product, ppmi or lon.
    """
    from ctn.analysis.train import train

    emit(train(network, model, settings=changes, **options), output)


@click.command("models")
@network_options
@format_option
def models_(network: "BaseNetwork", output: str) -> None:
    """List a network's trained models."""
    emit(network.models(), output)


@click.command()
@click.argument("cue")
@models_option
@candidate_options
@network_options
@format_option
def compare(network: "BaseNetwork", cue: str, among: str | None, output: str, **options: Any) -> None:
    """Rank words for CUE with several models, and write their scores into the graph."""
    from ctn.analysis.compare import compare
    from ctn.views.text import comparison_text

    frame = compare(network, cue, among=candidates(among), **options)
    if output == "table":
        click.echo(comparison_text(frame), nl=False)
    else:
        emit(frame, output)


@click.command()
@click.argument("items")
@stimulus_options
@click.option("--out", metavar="FILE", help="Write the table to a .csv, .tsv, .json or .xlsx file.")
@network_options
@format_option
def score(network: "BaseNetwork", items: str, out: str | None, output: str, **options: Any) -> None:
    """Add each model's score to every row of ITEMS, a CSV, TSV or xlsx table of stimuli."""
    from ctn.analysis.score import score
    from ctn.tables import table_format, write_table

    if out:
        table_format(out)  # a wrong name is better found before the work than after
    frame = score(network, items, encoding=encoding(), **options)
    if out:
        write_table(frame, out)
        log.info("Wrote %d rows to %s.", len(frame), out)
    else:
        emit(frame, output)
