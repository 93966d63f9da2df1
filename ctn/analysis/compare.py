"""Several models' rankings for one cue."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ctn.analysis.panel import Member, Models, gather
from ctn.network.base import BaseNetwork
from ctn.network.belongings import Scores
from ctn.network.results import Request, best_first
from ctn.network.spelling import Typed
from ctn.progress import log
from ctn.scoring import Cue

COLUMNS = ["model", "rank", "word", "score", "together", "note"]


@dataclass(frozen=True)
class Comparison:
    """Every member's score for every candidate of a request."""

    network: BaseNetwork
    request: Request
    cue: Cue
    words: list[str]
    members: list[Member]
    scores: dict[str, list[float | None]]

    def table(self, top: int | None = None) -> pd.DataFrame:
        """Return each model's first `top` words (0 for all), by default as many as were asked for."""
        rows = []
        for member in self.members:
            scores = self.scores[member.name]
            order = best_first(self.words, scores)[: (self.request.top if top is None else top) or None]
            for rank, index in enumerate(order, 1):
                word, score = self.words[index], scores[index]
                rows.append(
                    (member.name, None if score is None else rank, word, score, 0, member.note(self.cue, word, score))
                )
        frame = pd.DataFrame(rows, columns=COLUMNS).astype({"rank": "Int64", "score": float})
        shown = list(dict.fromkeys(frame["word"]))
        together = dict(zip(shown, self.network.load().structure.together(self.cue.words, shown), strict=True))
        return frame.assign(together=frame["word"].map(together))

    def save(self) -> None:
        """Keep the scores of `table` with the network, in place of these models' earlier ones for the cue."""
        kept: list[Scores] = [
            member.to_store(self.cue, self.words, self.scores[member.name]) for member in self.members
        ]
        self.network.save_scores(replace(entry, rows=entry.rows[: self.request.top or None]) for entry in kept)


def comparison(
    network: BaseNetwork,
    cue: Typed,
    models: Models = None,
    *,
    among: Iterable[str] | None = None,
    role: str | None = None,
    pos: str | None = None,
    top: int | None = None,
    measure: str = "fit",
    prompt: str | None = None,
    device: str = "cpu",
) -> Comparison:
    """Ask each model about a cue's candidates. The arguments are those of `compare`."""
    loaded, members = network.consistently(
        lambda: (network.load(), gather(network, models, measure=measure, device=device))
    )
    request = loaded.request(cue, among=among, role=role, pos=pos, top=top, measure=measure, known_cue=False)
    for word in request.cue:
        if word not in loaded.corpus.lexicon.words and not any(member.knows(word) for member in members):
            raise loaded.unknown_word(word)
    words = loaded.candidates(request)
    if not words:
        raise loaded.no_candidates(request)
    asked = Cue(request.cue, request.role, prompt)
    for member in members:
        if text := member.asked(asked):
            log.info("%s is asked: %s", member.name, text)
    scores = {member.name: member.score([(asked, words)])[0] for member in members}
    return Comparison(network, request, asked, words, members, scores)


def compare(
    network: BaseNetwork, cue: Typed, models: Models = None, *, store: bool = True, **options: Any
) -> pd.DataFrame:
    """Rank a cue's candidates with several models.

    Parameters
    ----------
    models : names or Scorers, or a dict of them, optional
        By default ``ctn`` and every trained model.
    store : bool
        Whether to keep the scores with the network.
    **options
        Those of `Network.query`, with `prompt`, which sequence models read in place of their own (``___`` marks
        the candidate), and `device`.

    Returns
    -------
    DataFrame
        ``model``, then the columns of `Network.query`.
    """
    found = comparison(network, cue, models, **options)
    if store:
        found.save()
    return found.table()
