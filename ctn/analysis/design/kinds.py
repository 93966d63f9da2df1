"""What kind of thing an English noun names, and where it is met. Other languages have no lists.

There are three levels. *Apple* is in the category fruit, of the kind food, in the family stuff.

- ``categories.toml`` sorts everyday nouns into categories, and those into kinds.
- ``english_nouns.txt`` has the kinds of many more nouns, as in ``chicken food:62 animal:30``. It
  comes from WordNet, by ``scripts/english_nouns.py``. Each kind has a category "other" for these.
- ``scenes.toml`` has the everyday nouns that are met together.
"""

import tomllib
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

_ANIMATE = ["person", "animal"]
_THINGS = ["vehicle", "clothing", "furniture", "instrument", "weapon", "container", "tool"]
_FAMILIES = {
    "beings": _ANIMATE,
    "things": [*_THINGS, "device", "cloth", "text", "artifact", "object"],
    "stuff": ["food", "drink", "plant", "substance", "body"],
    "places": ["place", "structure", "land"],
    "abstractions": ["message", "music", "event", "feeling", "illness", "idea", "quality"],
}
"""What can be done to one kind can often be done to its family."""
LIFELESS = [*_FAMILIES["things"], *_FAMILIES["places"], "food", "drink", "plant", "substance"]
"""The kinds whose nouns are easy to picture, and are mostly free of emotion."""

_MOSTLY = 0.5
"""A noun is of a kind if more than this share of its uses are."""

OTHER = "other"
"""The category of a kind's nouns that only WordNet has."""
_PEOPLE = ["i", "you", "he", "she", "we", "someone"]
"""Pronouns as frames spell them."""
_LESSER_MEANING = 0.5
"""What a meaning of an everyday noun counts for, if only WordNet has it."""

Category = tuple[str, str]
"""The name of a kind, and that of one of its categories."""


def categories_of(lemmas: Iterable[str], language: str) -> sparse.csr_array:
    """Return the share of each lemma's uses (a row) in each of `all_categories`."""
    lemmas = list(lemmas)
    column_of = {category: column for column, category in enumerate(all_categories())}
    weights_of = _category_weights() if language == "en" else {}

    rows = []
    columns = []
    shares = []
    for row, lemma in enumerate(lemmas):
        weights = weights_of.get(lemma, {})
        for category, weight in weights.items():
            rows.append(row)
            columns.append(column_of[category])
            shares.append(weight / sum(weights.values()))
    shape = (len(lemmas), len(column_of))
    return sparse.csr_array((shares, (rows, columns)), shape=shape, dtype=float)


@cache
def all_categories() -> list[Category]:
    """Return every category that has a noun."""
    categories: set[Category] = set()
    for weights in _category_weights().values():
        categories.update(weights)
    return sorted(categories)


def kinds_of(lemmas: Iterable[str], language: str) -> pd.DataFrame:
    """Return the share of each lemma's uses (a row) in each kind. An unlisted lemma has only 0."""
    kinds = pd.Series([kind for kind, _ in all_categories()])
    is_of_kind = pd.get_dummies(kinds)  # (category, kind)
    shares = categories_of(lemmas, language) @ is_of_kind.to_numpy(float)
    return pd.DataFrame(shares, columns=is_of_kind.columns)


def family_of(kind: str) -> str:
    """Return a kind's family. A few kinds are their own."""
    for family, kinds in _FAMILIES.items():
        if kind in kinds:
            return family
    return kind


def is_animate(lemmas: Iterable[str], language: str) -> np.ndarray:
    """Mark the lemmas that mostly name people or animals."""
    return kinds_of(lemmas, language)[_ANIMATE].sum(axis="columns").to_numpy() > _MOSTLY


def scenes_of(lemmas: Collection[str], language: str) -> np.ndarray:
    """Return whether each lemma (a row) belongs to each scene."""
    scenes = _scenes() if language == "en" else []
    belongs = np.zeros((len(lemmas), len(scenes)), bool)
    for column, nouns in enumerate(scenes):
        belongs[:, column] = [lemma in nouns for lemma in lemmas]
    return belongs


def everyday_nouns(language: str) -> Collection[str]:
    """Return the nouns that have a category of their own."""
    return _everyday_categories().keys() if language == "en" else ()


def read_toml(name: str) -> dict[str, Any]:
    """Return the contents of one of this folder's tables."""
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


@cache
def _scenes() -> list[set[str]]:
    return [set(nouns.split()) for nouns in read_toml("scenes.toml").values()]


@cache
def _category_weights() -> dict[str, dict[Category, float]]:
    """Return each noun's categories, with what each of them counts for."""
    weights_of: dict[str, dict[Category, float]] = defaultdict(dict)
    for noun, categories in _everyday_categories().items():
        weights_of[noun] = dict.fromkeys(categories, 1 / len(categories))

    for noun, kind_shares in _wordnet_kinds().items():
        everyday_kinds = {kind for kind, _ in weights_of[noun]}
        for kind, share in kind_shares.items():
            if kind not in everyday_kinds:
                weights_of[noun][kind, OTHER] = _LESSER_MEANING * share

    for pronoun in _PEOPLE:
        weights_of[pronoun] = {("person", OTHER): 1.0}
    return dict(weights_of)


@cache
def _everyday_categories() -> dict[str, list[Category]]:
    categories_of_noun = defaultdict(list)
    for kind, categories in read_toml("categories.toml").items():
        for category, nouns in categories.items():
            for noun in nouns.split():
                categories_of_noun[noun].append((kind, category))
    return dict(categories_of_noun)


def _wordnet_kinds() -> dict[str, dict[str, float]]:
    text = Path(__file__).with_name("english_nouns.txt").read_text(encoding="utf-8")
    shares_of_noun = {}
    for line in text.splitlines():
        if line.startswith("#"):
            continue
        noun, *entries = line.split()
        shares = {}
        for entry in entries:
            kind, _, percentage = entry.partition(":")
            shares[kind] = int(percentage) / 100
        shares_of_noun[noun] = shares
    return shares_of_noun
