"""What a methods section says of a study: its stimuli, and its surprisal.

Both are read off the tables that `ctn design` and `ctn surprisal` wrote. So the figures hold for
the stimuli as the user left them, after any editing.
"""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd

from ctn import models as registry
from ctn.analysis.design import layout
from ctn.analysis.design.conditions import (
    ANOMALOUS,
    ATYPICAL,
    MATCHED,
    RELATED,
    REVERSED,
    TYPICAL,
)
from ctn.analysis.design.matching import describe_balance
from ctn.analysis.frequencies import STANDARD_ZIPF, ZIPF, corpus_zipf, standard_zipf
from ctn.cues.running_text import bare
from ctn.network.structure import Structure
from ctn.util.errors import InputError, UnknownNameError
from ctn.util.files import File
from ctn.util.tables import TABLE_ENCODING, Table, TableFile, read_table

_DESIGN_MODELS = ("ctn-expect", "ctn-typical")
"""The models by which `ctn design` chooses."""

_CONDITIONS = {
    TYPICAL: "a typical noun, which was among the most expected in its place",
    ATYPICAL: (
        "an atypical noun, which was of a kind that fills the role, but was much less expected"
    ),
    RELATED: (
        "a related noun, which belonged to the topic of the context's words, "
        "but was not of a kind that fills the role"
    ),
    ANOMALOUS: "an anomalous noun, which was neither of that topic nor of such a kind",
    REVERSED: "a reversal, in which the typical event's subject and object changed places",
}
_ZIPF_SCALE = "Zipf values (van Heuven et al., 2014)"
_WORDFREQ = "wordfreq (Speer, 2022)"
_NORMS = "the authors' norms"
_ROWS_LOOKED_UP = 20
_SAME_FREQUENCY = 0.011
"""Two frequencies that lie this close are one, which a spreadsheet may have rounded."""


def read_study_table(source: File | pd.DataFrame, encoding: str) -> Table:
    """Return a table that `ctn design` or `ctn surprisal` wrote, and refuse any other."""
    problem = "this table has neither the columns of `ctn design` nor those of `ctn surprisal`"
    cure = "Give a file that one of them wrote."
    if isinstance(source, pd.DataFrame):
        table = read_table(source, [])
    else:
        file = TableFile(source, encoding, None, TABLE_ENCODING)
        try:
            table = file.with_header([], one_of=["condition", "position", "words"])
        except UnknownNameError:
            raise InputError(f"{file.name}: {problem}. {cure}") from None
    if not (_is_surprisal_table(table) or layout.is_stimulus_table(table)):
        raise InputError(f"{table.name}: {problem}. {cure}")
    return table


def models_of(table: Table, kept_models: Collection[str]) -> list[str]:
    """Return the models that made a table. `kept_models` are the network's trained ones."""
    if not _is_surprisal_table(table):
        return list(_DESIGN_MODELS)
    names = [str(heading).removesuffix("_total") for heading in table.cells.columns]
    models = [name for name in names if registry.is_ready(name) or name in kept_models]
    # A user's own column may be called "frequency", but that model gives no surprisal.
    return [name for name in dict.fromkeys(models) if name != "frequency"]


def describe_table(table: Table, structure: Structure, models: Sequence[str]) -> list[str]:
    """Return sentences on a table of stimuli or of surprisal, which `models` made."""
    if _is_surprisal_table(table):
        return list(_describe_surprisal(table, structure, models))
    return list(_describe_stimuli(table, structure))


def _is_surprisal_table(table: Table) -> bool:
    has_row_for_each_word = table.has_column("position") and table.has_column(ZIPF)
    has_totals = any(str(heading).endswith("_total") for heading in table.cells.columns)
    return has_row_for_each_word or (table.has_column("words") and has_totals)


# Stimuli


def _describe_stimuli(table: Table, structure: Structure) -> Iterator[str]:
    stimuli = pd.DataFrame(
        {
            "set": layout.own_cells(table, "set"),
            "condition": layout.own_cells(table, "condition").str.lower(),
            "word": layout.own_cells(table, "word"),
            "is_marked": layout.is_marked(table),
        }
    )
    # A set that lacks a noun is not run. A stimulus that is in several lists has a row for each.
    is_empty = stimuli["word"] == ""
    lacking_sets = stimuli["set"][is_empty & stimuli["condition"].isin(MATCHED)]
    stimuli = stimuli[~is_empty & ~stimuli["set"].isin(lacking_sets)]
    stimuli = stimuli.drop_duplicates(["set", "condition", "word"])
    if stimuli.empty:
        return

    conditions = stimuli["condition"].unique()
    described = "; ".join(_CONDITIONS.get(name, f"the condition {name}") for name in conditions)
    context_count = stimuli["set"].nunique()
    yield f"The stimuli were {len(stimuli):,} completions of {context_count:,} contexts."
    yield f"The conditions were: {described}."
    yield "Nouns were proposed automatically, from the terms of ctn-expect and ctn-typical."
    if structure.corpus.language == "en":
        yield (
            "Their kinds were taken from WordNet (Miller, 1995). Their categories and scenes, and "
            "what each verb can take, came from ctn's model-labelled tables."
        )
    marked_count = stimuli["is_marked"].sum()
    if marked_count:
        yield f"The authors chose or approved {marked_count:,} of the words."

    fillers = stimuli[stimuli["condition"].isin(MATCHED)]
    yield from _describe_matching(table, fillers, structure)
    if (layout.own_cells(table, "pair") != "").any():
        yield "Contexts were paired, and each one's typical noun was its partner's anomalous one."
    elif not fillers["word"].duplicated().any():
        yield "No noun was used twice."
    yield from _describe_reversals(table)
    yield from _describe_lists(table)


def _describe_matching(table: Table, fillers: pd.DataFrame, structure: Structure) -> Iterator[str]:
    columns = {}
    for heading in layout.measure_headings(table):
        columns[heading] = table.numbers(heading, allow_missing=True)
    measures = pd.DataFrame(columns).reindex(fillers.index).dropna(axis="columns", how="all")
    if measures.empty or fillers["condition"].nunique() < 2:
        return

    zipf_heading = layout.own_heading(table, ZIPF)
    if zipf_heading in measures:
        source = _frequency_source(fillers["word"], measures[zipf_heading], structure)
        yield f"Frequencies (zipf) were {_ZIPF_SCALE} from {source}."

    by_set = measures.groupby(fillers["set"])
    widest_ranges = (by_set.max() - by_set.min()).max()
    limits = [f"{round(width, 2):g} in {name}" for name, width in widest_ranges.items()]
    yield f"A context's nouns differed by at most {' and '.join(limits)}."
    for balance in describe_balance(measures, fillers["condition"]):
        yield f"Mean {balance}"


def _describe_reversals(table: Table) -> Iterator[str]:
    margins = layout.own_numbers(table, "margin").dropna()
    if len(margins):
        yield (
            "Under ctn-expect, an event's log-probability exceeded its reversal's by "
            f"{margins.mean():.1f} on average, and by at least {margins.min():.1f}."
        )


def _describe_lists(table: Table) -> Iterator[str]:
    lists = layout.own_cells(table, "list")
    list_count = lists[lists != ""].nunique()
    if list_count:
        yield (
            f"The stimuli were spread over {list_count} lists by a Latin square, "
            "so that each list had each context once."
        )


def _frequency_source(
    words: "pd.Series[str]", frequencies: "pd.Series[float]", structure: Structure
) -> str:
    """Return where the frequencies of some words come from, by looking the words up again."""
    forms = [bare(word) for word in words]
    sources = {
        _WORDFREQ: standard_zipf(forms, structure.corpus.language),
        "the corpus": corpus_zipf(structure, forms),
    }
    for source, looked_up in sources.items():
        if _mostly_agree(looked_up, frequencies):
            return source
    return _NORMS


# Surprisal


def _describe_surprisal(table: Table, structure: Structure, models: Sequence[str]) -> Iterator[str]:
    by_models = f", under {' and '.join(models)}" if models else ""
    yield (
        "Surprisal was measured in bits, as the negative base-2 logarithm of a word's probability "
        f"in its sentence{by_models}."
    )
    if table.has_column("words"):
        unit = "region" if table.has_column("position") else "sentence"
        yield f"A {unit}'s surprisal was the sum over its words."
    if "ctn-expect" in models:
        yield (
            "Under ctn-expect, this was the probability of a content word's lemma, given the "
            "words before it and its part of speech."
        )
    if any(name.startswith("hf:") for name in models):
        yield "Under a pretrained model, a word's surprisal was the sum over its subword tokens."
        yield _describe_correction(table)
    yield from _describe_predictors(table, structure)


def _describe_correction(table: Table) -> str:
    # ctn's column has an ending if the user's table had one of that name.
    headings = [name for name in table.cells.columns if str(name).startswith("correction")]
    if any((table.text(heading) == "space").all() for heading in headings):
        return (
            "For causal models, the probability of the space after a word was counted with that "
            "word, and not with the next (Oh & Schuler, 2024; Pimentel & Meister, 2024)."
        )
    return "No correction was made for the spaces with which tokens begin."


def _describe_predictors(table: Table, structure: Structure) -> Iterator[str]:
    if not table.has_column("position"):
        return
    sentence = f"Word frequencies were {_ZIPF_SCALE}, of lemmas in the corpus ({ZIPF})"
    if table.has_column(STANDARD_ZIPF):
        source = _WORDFREQ if _has_wordfreq_values(table, structure.corpus.language) else _NORMS
        sentence += f" and of written forms in {source} ({STANDARD_ZIPF})"
    yield f"{sentence}."


def _has_wordfreq_values(table: Table, language: str) -> bool:
    """Tell whether a table's standard frequencies are wordfreq's, for the words of some column.

    In a table of regions, that column has the user's own name, and a frequency is a region's mean.
    """
    frequencies = table.numbers(STANDARD_ZIPF, allow_missing=True).dropna()[:_ROWS_LOOKED_UP]
    for _, texts in table.frame.loc[frequencies.index].items():
        means = []
        for text in texts:
            forms = [bare(word) for word in text.split() if bare(word)]
            means.append(standard_zipf(forms, language).mean() if forms else np.nan)
        if _mostly_agree(np.array(means), frequencies):
            return True
    return False


def _mostly_agree(looked_up: np.ndarray, frequencies: "pd.Series[float]") -> bool:
    # Not all need agree: the user may have changed a word, and left its frequency.
    agrees = np.abs(looked_up - frequencies.to_numpy()) < _SAME_FREQUENCY
    return bool(2 * agrees.sum() > len(agrees))
