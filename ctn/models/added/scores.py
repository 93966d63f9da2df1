"""A table of scores that some other model, or people, gave."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ctn.models.added.base import Added
from ctn.models.scorer import Cue
from ctn.network.lookup import WordLookup, tidy
from ctn.network.roles import read_role
from ctn.network.structure import Structure
from ctn.training import Weights
from ctn.util.errors import InputError, UnknownNameError
from ctn.util.progress import log
from ctn.util.tables import Table


class Scores(Added):
    """Has a score only for its table's own wording, apart from letter case and spaces."""

    def __init__(self, packed: memoryview, structure: Structure) -> None:
        weights = Weights.unpack(bytes(packed))
        self.structure, self.has_roles = structure, weights.extras["has_roles"]
        self.scores: dict[tuple[str, str | None], dict[str, float]] = defaultdict(dict)
        for (cue, role, word), score in zip(weights.extras["rows"], weights.arrays["scores"].tolist(), strict=True):
            self.scores[cue, role][word] = score

    def score(self, cue: Cue, candidates: Sequence[str]) -> list[float | None]:
        own = self.scores.get((" ".join(self.own_words(cue)), cue.role if self.has_roles else None), {})
        if cue.typed:  # then the candidates are the network's words, and "thief" stands for the table's "thieves"
            lookup, meant = WordLookup(self.structure), defaultdict[str, set[float]](set)
            for word, score in own.items():
                meant[lookup.candidate(word, cue.role).text].add(score)
            own = {word: scores.pop() for word, scores in meant.items() if len(scores) == 1} | own
        return list(map(own.get, candidates))

    def why_missing(self, cue: Cue, word: str) -> str:
        return "not in its table"


def pack_scores(
    table: Table, cue: Sequence[str], candidate: str, score: str, role_column: str | None, structure: Structure
) -> tuple[Weights, dict[str, int]]:
    """Return what `Scores` reads, and its size."""
    scored = table.where(table.has_value(score))
    if scored.cells.empty:
        raise InputError(f"{table.name}: no row has a number as its {score}. Name another column with --score.")
    texts = {column: scored.text(column).to_dict() for column in (*cue, candidate)}
    roles = scored.text(role_column).to_dict() if role_column else {}
    found: dict[tuple[str, str | None, str], tuple[int, float]] = {}
    for line, number in zip(scored.cells.index, scored.numbers(score), strict=True):
        place = f"{table.name}:{line}: "
        for column in (column for column in texts if not texts[column][line]):
            raise InputError(f"{place}{column} is empty. Fill it in, or remove the row.")
        if np.isinf(number):
            raise InputError(f"{place}{score} is infinite. Give a number, or remove the row.")
        try:
            role = read_role(structure.corpus.lexicon, roles.get(line))
        except UnknownNameError as error:
            raise UnknownNameError(f"{place}{error}") from None
        key = tidy(" ".join(texts[column][line] for column in cue)), role, tidy(texts[candidate][line])
        first, other = found.setdefault(key, (line, number))
        if other != number:
            raise InputError(
                f"{place}{key[0]!r} and {key[2]!r} have another score on line {first}. "
                "Remove one, or name what tells them apart with --cue or --role-column."
            )
    if missing := len(table.cells) - len(scored.cells):
        log.info("%s: passed over %d row(s) with no %s.", table.name, missing, score)
    numbers = np.array([number for _, number in found.values()])
    return Weights({"scores": numbers}, {"rows": list(found), "has_roles": bool(role_column)}), {"scores": len(found)}
