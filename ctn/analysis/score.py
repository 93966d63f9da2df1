"""Every model's score for each row of a table of stimuli, with what an analysis must control for."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ctn.analysis.panel import Member, Models, gather
from ctn.analysis.stimuli import Columns, Stimuli, read_stimuli
from ctn.corpora.files import File
from ctn.network.base import BaseNetwork
from ctn.network.memory import Network
from ctn.network.scorer import Reach
from ctn.progress import log, progress
from ctn.tables import read_table


def score(
    network: BaseNetwork,
    items: File | pd.DataFrame,
    cue: str | Sequence[str],
    candidate: str,
    models: Models = None,
    *,
    role: str | None = None,
    role_column: str | None = None,
    prompt: str | None = None,
    measure: str = "fit",
    store: bool = False,
    encoding: str = "utf-8",
    device: str = "cpu",
) -> pd.DataFrame:
    """Return the rows of a CSV, TSV or xlsx file, or of a DataFrame, with a column of scores for each model.

    Parameters
    ----------
    cue : str or sequence of str
        The columns whose words, in this order, are the cue.
    candidate : str
        The column of the word to be scored.
    models : names or Scorers, or a dict of them, optional
        By default ``ctn`` and every trained model.
    role, role_column : str, optional
        The candidate's role in every row, or the column that holds it.
    store : bool
        Whether to keep the scores with the network.

    Returns
    -------
    DataFrame
        The table's own columns, one for each model, then notes and controls, which docs/stimuli.md lists.
    """
    names = [name.strip() for name in cue.split(",") if name.strip()] if isinstance(cue, str) else cue
    columns = Columns(tuple(names), candidate, role, role_column, prompt)
    table = read_table(items, columns.needed, encoding)
    loaded, members = network.consistently(
        lambda: (network.load(), gather(network, models, measure=measure, device=device))
    )
    stimuli = read_stimuli(loaded, table, columns)

    own = loaded.scorer(measure)
    reaches = own.reach(stimuli.items)  # the spreads that give path lengths give the network's scores too
    answers = {}
    with progress("Scoring", len(members)) as advance:
        for member in members:
            answers[member.name] = [r.scores for r in reaches] if member.scorer == own else member.score(stimuli.items)
            advance(1)
    if store:
        network.save_scores(
            member.to_store(*item, scores)
            for member in members
            for item, scores in zip(stimuli.items, answers[member.name], strict=True)
        )

    scores = {name: stimuli.by_row(found) for name, found in answers.items()}
    added = [(name, pd.array(found, dtype=float)) for name, found in scores.items()]
    for member in members:
        added += _notes(member, stimuli, scores[member.name]).items()
    added += _controls(loaded, stimuli, reaches).items()
    frame = items.copy() if isinstance(items, pd.DataFrame) else table.frame.reset_index(drop=True)
    return _extended(frame, added)


def _notes(member: Member, stimuli: Stimuli, scores: list[float | None]) -> dict[str, Any]:
    notes = [
        "no candidate" if not word else "no word left in the cue" if not cue.words else member.note(cue, word, score)
        for cue, word, score in zip(stimuli.cues, stimuli.candidates, scores, strict=True)
    ]
    if missing := scores.count(None):
        log.info(
            "%s has no score for %d of %d rows; the column %s_note says why.",
            member.name,
            missing,
            len(scores),
            member.name,
        )
    prompts = {cue: member.asked(cue) for cue, _ in stimuli.items}
    asked = {f"{member.name}_prompt": list(map(prompts.get, stimuli.cues))} if any(prompts.values()) else {}
    return {f"{member.name}_note": notes, **asked}


def _controls(network: Network, stimuli: Stimuli, reaches: list[Reach]) -> dict[str, Any]:
    entries, rows = network.corpus.lexicon.words, list(zip(stimuli.cues, stimuli.candidates, strict=True))

    def count(word: str) -> int:
        return entries[word].count if word in entries else 0

    places = range(max(len(cue.words) for cue in stimuli.cues))
    lengths = [found or () for found in stimuli.by_row([list(zip(*r.distances, strict=True)) for r in reaches])]
    numbers: dict[str, list[Any]] = {
        **{f"cue_count_{n + 1}": [count(c.words[n]) if n < len(c.words) else None for c, _ in rows] for n in places},
        "candidate_count": list(map(count, stimuli.candidates)),
        **{f"path_length_{n + 1}": [found[n] if n < len(found) else None for found in lengths] for n in places},
        "together": stimuli.by_row([network.structure.together(cue.words, words) for cue, words in stimuli.items]),
    }
    in_role = [(word in entries and cue.role in entries[word].roles) if cue.role else None for cue, word in rows]
    return {
        "cue_used": list(map(str, stimuli.cues)),
        "candidate_used": stimuli.candidates,
        **{name: pd.array(values, dtype="Int64") for name, values in numbers.items()},
        "in_role": pd.array(in_role, dtype="boolean"),
    }


def _extended(frame: pd.DataFrame, added: Sequence[tuple[str, Any]]) -> pd.DataFrame:
    """Add columns, never in place of the user's own: many tables have a `frequency`."""
    for wanted, values in added:
        name, copy = wanted, 1
        while name in frame.columns:
            name = f"{wanted}_{(copy := copy + 1)}"
        if name != wanted:
            log.warning("The table has a column %r already, so ctn's is called %r.", wanted, name)
        frame[name] = values
    return frame
