"""Keeping a model that was made elsewhere with a network."""

import dataclasses
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ctn import models
from ctn.analysis.access import NetworkAccess
from ctn.analysis.stimuli import cue_columns
from ctn.models.added.edges import pack_edges
from ctn.models.added.scores import pack_scores
from ctn.models.added.vectors import pack_vectors
from ctn.models.saved import ModelCard, Value
from ctn.util.errors import InputError
from ctn.util.files import File, checksum, display
from ctn.util.progress import log
from ctn.util.tables import TABLE_ENCODING, read_table


def add(
    network: NetworkAccess,
    name: str,
    *,
    vectors: File | None = None,
    scores: File | pd.DataFrame | None = None,
    edges: File | pd.DataFrame | None = None,
    cue: str | Sequence[str] = "cue",
    candidate: str = "candidate",
    score: str = "score",
    role_column: str | None = None,
    columns: str | Sequence[str] = "from,to,weight",
    undirected: bool = False,
    encoding: str = "utf-8",
    sheet: str | None = None,
    replace: bool = False,
) -> pd.DataFrame:
    """Keep one of `vectors`, `scores` and `edges` as a model, and return its row of ``network.models()``.

    Parameters
    ----------
    vectors : path
        A text file of word2vec, fastText or GloVe.
    scores : path or DataFrame
        A table with the columns `cue` (one or more), `candidate`, `score`, and perhaps a `role_column`.
    edges : path or DataFrame
        A table whose `columns` hold a link's first word, its second, and perhaps its weight. It leads from the first
        to the second, or if `undirected` both ways.
    replace : bool
        Take the place of a model of this name, and drop its scores.
    """
    given = {kind: it for kind, it in {"vectors": vectors, "scores": scores, "edges": edges}.items() if it is not None}
    if len(given) != 1:
        raise InputError("Give exactly one of --vectors, --scores and --edges.")
    models.check_label(name)
    network.saved.check_label(name, replace=replace)
    ((kind, source),) = given.items()
    with tempfile.TemporaryDirectory() as folder:
        packed, settings = Path(folder, "weights"), dict[str, Value]()
        if vectors is not None:
            sizes = pack_vectors(vectors, packed, encoding)
        else:
            named = list(cue_columns(columns if scores is None else cue))
            if len(named) not in (2, 3) if scores is None else not named:
                raise InputError("Give --columns two or three names, and --cue one or more.")
            needed = named if scores is None else [*named, candidate, score, *filter(None, [role_column])]
            table = read_table(source, needed, encoding, sheet, option=TABLE_ENCODING)
            settings["columns"] = ",".join(needed)
            if scores is None:
                weights, sizes = pack_edges(table, named, directed=not undirected)
                settings["directed"] = not undirected
            else:
                weights, sizes = pack_scores(table, named, candidate, score, role_column, network.structure)
            packed.write_bytes(weights.pack())
        card = ModelCard.about(name, kind, _origin(source) | settings)
        card = dataclasses.replace(card, report=dict(sizes), checksum=checksum(packed))
        network.saved.save_model(card, packed, replace=replace)
    if settings.get("directed"):
        log.info("Each link leads one way, as its row has it. For both ways, give --undirected.")
    return network.saved.table(network.digest).query("name == @name").reset_index(drop=True)


def _origin(source: File | pd.DataFrame) -> dict[str, Value]:
    if isinstance(source, pd.DataFrame):
        return {"source": "a table"}
    return {"source": Path(display(source)).name, "sha256": checksum(source) if Path(source).is_file() else None}
