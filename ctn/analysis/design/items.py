"""Reading each context as a cue, and finding those that can have no fillers."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ctn.analysis.design.contexts import Context
from ctn.analysis.design.slots import find_slot
from ctn.analysis.stimuli.reading import Columns, Row, read_stimuli
from ctn.corpora.sentence import MODIFIER
from ctn.cues.cue import VERB, Cue
from ctn.cues.reading import NOUN
from ctn.models.scorer import UNKNOWN_WORD
from ctn.network.heads import likeliest_head
from ctn.network.structure import Structure
from ctn.util.errors import InputError
from ctn.util.tables import Table


class Item(NamedTuple):
    """A context with its `row` as it was read, and its `cue` for the event models.

    `fault` says why it can have no fillers.
    """

    context: Context
    row: Row
    cue: Cue
    fault: str | None


def read_items(
    structure: Structure, table: Table, columns: Columns, contexts: Sequence[Context]
) -> list[Item]:
    """Return an item for each context. If all have a fault, the table or an option is wrong."""
    lines = [context.line for context in contexts]
    rows = read_stimuli(structure, Table(table.name, table.cells.loc[lines]), columns)

    items = []
    for context, row in zip(contexts, rows, strict=True):
        cue = _cue_of(structure, row)
        items.append(Item(context, row, cue, _fault_of(structure, row, cue)))

    if all(item.fault for item in items):
        fault = items[0].fault
        raise InputError(f"{table.name}:{lines[0]}: no context can be used. Here, {fault}.")
    return items


def _cue_of(structure: Structure, row: Row) -> Cue:
    """Return a context's cue as the event models read it, with its head."""
    cue = row.reading.cue_for(reads_roles=True, knows=structure.index.__contains__)
    head = cue.head or row.reading.cue.head or likeliest_head(structure, cue.words, cue.role)
    return replace(cue, head=head)


def _fault_of(structure: Structure, row: Row, cue: Cue) -> str | None:
    """Return why a context can have no fillers."""
    if row.fault or row.reading.fault:
        return row.fault or row.reading.fault

    # A sentence can do without any word but its head. Among bare words, one may be mistyped.
    needed_words = [cue.head] if row.reading.is_sentence and cue.head else row.cue.words
    unknown_words = [word for word in needed_words if word not in structure.index]
    if unknown_words:
        return f"{UNKNOWN_WORD} in the cue: {', '.join(unknown_words)}"
    if not row.cue.words:
        return "no word left in the cue"
    if cue.role in (MODIFIER, VERB) or cue.pos not in (None, NOUN):
        return "the blank is not read as a noun, and only nouns are proposed"
    if not cue.role:
        return "the wording shows no role: give --role"
    is_listed = find_slot(cue.head, cue.role, structure.corpus.language) is not None
    if not is_listed and not structure.slots.count(cue.head or "", cue.role):
        return f"the corpus shows no word in the role {cue.role!r} of {cue.head!r}"
    return None
