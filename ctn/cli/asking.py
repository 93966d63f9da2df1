"""Commands that ask a network which words fit a cue, and why."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ctn.cli.options import (
    commas,
    device_option,
    emit,
    encoding,
    format_option,
    measure_option,
    network_options,
    prompt_option,
    stack,
)

if TYPE_CHECKING:
    from ctn.network.base import BaseNetwork

models_option = click.option("--models", metavar="A,B", callback=commas, help="[default: ctn and all trained models]")
candidate_options = stack(
    click.option("--among", metavar="A,B|FILE", help="Rank just these words, or those in a file."),
    click.option("--role", help="Only words seen as subject, as object or after this preposition."),
    click.option("--pos", help="Only words of this part of speech, such as noun."),
    click.option("--top", type=click.IntRange(0), help="How many words; 0 is all.  [default: 10, or all of --among]"),
    measure_option,
    prompt_option,
    device_option,
)


def candidates(among: str | None) -> list[str] | None:
    """Return the words of --among. Something with a list file's ending is always a file, so a typo is an error."""
    from ctn.tables import read_words

    if among is None:
        return None
    is_file = among.lower().endswith((".txt", ".csv", ".tsv", ".xlsx")) or (len(among) < 250 and Path(among).is_file())
    return read_words(among, encoding()) if is_file else among.split(",")


@click.command()
@click.argument("cue")
@click.option("--model", default="ctn", show_default=True, help="The model that ranks.")
@candidate_options
@network_options
@format_option
def query(
    network: "BaseNetwork",
    cue: str,
    model: str,
    among: str | None,
    prompt: str | None,
    device: str,
    output: str,
    **narrowing: Any,
) -> None:
    """Rank words by how well they fit CUE, such as "cut bread".

    `together` counts the sentences that hold the word and the whole cue: where it is 0, the fit is inferred.
    """
    if model == "ctn":
        emit(network.query(cue, among=candidates(among), **narrowing), output)
        return
    from ctn.analysis.compare import compare

    frame = compare(
        network, cue, [model], among=candidates(among), prompt=prompt, device=device, store=False, **narrowing
    )
    emit(frame.drop(columns="model"), output)


@click.command()
@click.argument("cue")
@click.argument("word")
@click.option("--top", type=click.IntRange(0), default=5, show_default=True, help="Paths from each cue word; 0 is all.")
@network_options
@format_option
def explain(network: "BaseNetwork", cue: str, word: str, top: int, output: str) -> None:
    """Show the paths from CUE to WORD, and the sentences behind them."""
    from ctn.views.text import explanation_text

    explanation = network.explain(cue, word, top=top)
    if output == "table":
        click.echo(explanation_text(explanation, max(60, shutil.get_terminal_size((120, 0)).columns)), nl=False)
    else:
        emit(explanation, output)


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
