"""What can fill the slots of common English verbs, as ``slots.tsv`` has it. It is model-labelled.

A corpus shows what is milked, but never what cannot be. The table says so, in rows such as:

    verbs     roles    usual          possible           doubtful
    milk      object   cow cows goat  livestock mounts   animal nuts

- `usual` has the nouns that often fill the slot, in their usual forms and the likeliest first.
- `possible` names the categories whose nouns make plain sense there.
- `doubtful` names those of which some reader could make sense. All other nouns are impossible.

A name is that of a category, of a kind (see `kinds.py`), or of one of the `GROUPS` below. The verb
``*`` stands for any that has no row with that role, and ``pick_up`` is *pick up*.
"""

from collections.abc import Iterable
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ctn.analysis.design.kinds import OTHER, all_categories, categories_of
from ctn.cues.cue import Cue

ANY_VERB = "*"
GROUPS = {
    "being": "person animal",
    "edible": "fruit berries vegetables greens nuts meat breads cakes sweets soups dishes",
    "liquid": "drink soups sauces fuels paints",
    "garments": "tops outfits trousers accessories",
    "building": (
        "homes castles churches schools hospitals prisons shops restaurants venues workplaces "
        "stations"
    ),
    "small": (
        "cups bottles crockery pots bags boxes cutlery cutters hand_tools pens sticks keys "
        "footwear headwear jewelry linen books toys balls ornaments fruit vegetables electronics"
    ),
    "portable": "small clothing instrument weapon container tool cloth text artifact food object",
    "bulky": "vehicle furniture device",
    "movable": "portable bulky drink plant substance body cash lids",
    "anything": (
        "movable being structure place land phenomenon group money music message event illness"
    ),
}
"""Names for several categories, kinds or other groups at once."""

_MAIN_MEANING = 0.4
_RARE_MEANING = 0.1
"""Shares of a noun's uses."""


class Slot(NamedTuple):
    """A row of the table, less its verbs and roles."""

    usual: list[str]
    possible: list[str]
    doubtful: list[str]


class Listing(NamedTuple):
    """What the table says of each noun in one slot.

    Attributes
    ----------
    is_usual, is_usual_form : ndarray
        Whether the noun is among the usual ones in any form, and in this one.
    usualness : ndarray
        1 for the first of those, 1/2 for the second, and so on. Any other noun has 0.
    is_possible, is_impossible : ndarray
        Whether a main meaning of it is possible, and whether all its meanings are impossible.
    is_doubtful : ndarray
        Whether some are doubtful, and none is possible.
    """

    is_usual: np.ndarray
    is_usual_form: np.ndarray
    usualness: np.ndarray
    is_possible: np.ndarray
    is_impossible: np.ndarray
    is_doubtful: np.ndarray


class Lister:
    """Looks up all rows of a table of nouns at once."""

    def __init__(self, nouns: pd.DataFrame, language: str) -> None:
        self.language = language
        self.words = nouns["word"].to_numpy(str)
        self.lemmas = nouns["lemma"].to_numpy(str)
        self.lemma_of = dict(zip(self.words, self.lemmas, strict=True))
        self.noun_categories = categories_of(self.lemmas, language)  # (noun, category)
        self.has_category = self.noun_categories.sum(axis=1) > 0

    def listing(self, cue: Cue) -> Listing | None:
        """Return what is listed for a cue's blank, or None if the table lacks its slot."""
        slot = find_slot(cue.head, cue.role, self.language)
        slot = slot or find_slot(ANY_VERB, cue.role, self.language)
        if slot is None:
            return None

        usualness = np.zeros(len(self.words))
        for rank, word in enumerate(slot.usual, start=1):
            is_form_of_it = self.lemmas == self.lemma_of.get(word, word)
            usualness = np.maximum(usualness, is_form_of_it / rank)
        is_usual = usualness > 0

        # A reader takes the meaning that fits best, so all of a noun's meanings have to fail.
        names = [*slot.possible, *slot.doubtful]
        possible_share = self.noun_categories @ _is_named(slot.possible)
        sensible_share = self.noun_categories @ (_is_named(names) | _is_unsorted_kin(names))
        may_be_possible = is_usual | (possible_share > _RARE_MEANING)
        may_make_sense = is_usual | (sensible_share > _RARE_MEANING)
        return Listing(
            is_usual=is_usual,
            is_usual_form=np.isin(self.words, slot.usual),
            usualness=usualness,
            is_possible=is_usual | (possible_share > _MAIN_MEANING),
            is_impossible=self.has_category & ~may_make_sense,
            is_doubtful=may_make_sense & ~may_be_possible,
        )


def find_slot(verb: str | None, role: str | None, language: str) -> Slot | None:
    """Return the row of a verb's role, if there is one."""
    if language != "en" or verb is None or role is None:
        return None
    return all_slots().get((verb, role))


@cache
def all_slots() -> dict[tuple[str, str], Slot]:
    """Return the table's rows, by verb and role."""
    path = Path(__file__).with_name("slots.tsv")
    table = pd.read_csv(path, sep="\t", comment="#", keep_default_na=False)
    slots = {}
    for verbs, roles, usual, possible, doubtful in table.itertuples(index=False):
        slot = Slot(usual.split(), _ungrouped(possible), _ungrouped(doubtful))
        for verb, role in product(verbs.split(), roles.split()):
            slots[verb.replace("_", " "), role.replace("_", " ")] = slot
    return slots


def _ungrouped(names: str) -> list[str]:
    """Return some names, with each group's categories and kinds in its place."""
    ungrouped = []
    for name in names.split():
        ungrouped += _ungrouped(GROUPS[name]) if name in GROUPS else [name]
    return ungrouped


def _is_named(names: Iterable[str]) -> np.ndarray:
    """Mark the categories that are named, or whose kind is."""
    names = set(names)
    return np.array([kind in names or category in names for kind, category in all_categories()])


def _is_unsorted_kin(names: Iterable[str]) -> np.ndarray:
    """Mark the category "other" of each kind of which any part is named.

    A noun of which only the kind is known may belong to that part.
    """
    kinds, categories = np.array(all_categories()).T
    named_kinds = kinds[_is_named(names)]
    return np.isin(kinds, named_kinds) & (categories == OTHER)
