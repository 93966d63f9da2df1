"""Fit the weights by which `ctn design` judges a noun, and write them to weights.toml.

    python -m benchmarks.fit_design everyday.ctn

Each context of design_practice.tsv is model-labelled with its typical nouns and its scenes. What is
possible and impossible in its blank comes from ctn's table of slots, so that the regressions learn
to stand in for that table where it has no row. Each everyday noun in each context is one case.
"""

from pathlib import Path

import click
import numpy as np
import pandas as pd
from scipy.special import expit

import ctn
from ctn.analysis import design
from ctn.analysis.design.chances import INTERCEPT, WITH_CATEGORIES, WITH_SLOT, WITHOUT_CATEGORIES
from ctn.analysis.design.contexts import read_materials
from ctn.analysis.design.evidence import Witness
from ctn.analysis.design.items import read_items
from ctn.analysis.design.kinds import everyday_nouns, kinds_of, read_toml
from ctn.analysis.design.nouns import NounUses, noun_table
from ctn.analysis.design.slots import Lister, Listing
from ctn.analysis.stimuli.reading import Columns, cue_columns
from ctn.cues.cue import Cue
from ctn.network.structure import Structure
from ctn.util.tables import read_table

PRACTICE = Path(__file__).with_name("design_practice.tsv")
WEIGHTS = Path(design.__file__).with_name("weights.toml")

KINDS = list(read_toml("categories.toml"))
OF_SLOT = ["category_score", "category_fit", "category_likeness", "kind_breadth", "family_breadth"]
OF_NOUN = ["score", "is_seen", "likeness", "cluster_fit"]
OF_TABLE = ["is_usual", "usualness", "is_possible", "is_impossible"]
MEASURES = {
    WITH_SLOT: {"typical": ["score", "typicality", "scene_share", *OF_TABLE]},
    WITH_CATEGORIES: {
        "typical": ["score", "likeness", "category_score", "family_breadth", "scene_share"],
        "possible": [*OF_SLOT, "same_category", "same_kind", "association", *KINDS],
        "impossible": [*OF_SLOT, "same_kind", "free_share", "is_seen", *KINDS],
        "topical": ["scene_share", "event_scene_share", "typicality"],
    },
    WITHOUT_CATEGORIES: {
        "typical": [*OF_NOUN, "typicality"],
        "possible": [*OF_NOUN, "association"],
        "impossible": [*OF_NOUN, "association"],
        "topical": ["event_association"],
    },
}
"""What each regression rests on."""

NEWTON_STEPS = 12
RIDGE = 1.0


def answers(labels: pd.Series, listing: Listing, lemmas: pd.Series) -> pd.DataFrame:
    """Return what is to be answered to each question in one context, for each noun."""
    scenes = read_toml("scenes.toml")
    scene_nouns = " ".join(scenes[name] for name in labels["scenes"].split())
    is_typical = lemmas.isin(labels["typical"].split())
    return pd.DataFrame(
        {
            "typical": is_typical,
            "possible": listing.is_possible | is_typical,
            "impossible": listing.is_impossible & ~is_typical,
            "topical": lemmas.isin(scene_nouns.split()),
        }
    )


def cues_of(structure: Structure, practice: pd.DataFrame) -> list[Cue]:
    table = read_table(practice, ["context"])
    contexts = read_materials(table, ["context"], None, ()).contexts
    columns = Columns(cue_columns("context"), None, None, None)
    return [item.cue for item in read_items(structure, table, columns, contexts)]


def cases_of(structure: Structure, practice: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each noun in each context, with its measures and its answers."""
    uses = NounUses(structure)
    proposable = uses.proposable(everyday_nouns("en"))
    nouns = noun_table(proposable, []).drop_duplicates("lemma", ignore_index=True)
    witness = Witness(structure, nouns)
    lister = Lister(nouns, "en")
    kinds = kinds_of(nouns["lemma"], "en")

    cases = []
    for cue, (_, labels) in zip(cues_of(structure, practice), practice.iterrows(), strict=True):
        listing = lister.listing(cue)
        if listing is None:
            continue
        evidence = witness.evidence(cue)
        # A real design knows no labels. So the models' scores stand in for its typical nouns.
        typical_weights = np.nan_to_num(np.exp(evidence.score + evidence.category_score))
        kinship = witness.kinship(cue, evidence, typical_weights)
        measures = pd.DataFrame(evidence._asdict() | kinship._asdict() | listing._asdict())
        labelled = answers(labels, listing, nouns["lemma"])
        cases.append(pd.concat([measures, kinds, labelled], axis="columns"))

    all_cases = pd.concat(cases).dropna()  # a word of the context itself has no score
    all_cases[INTERCEPT] = 1
    return all_cases


def logistic_regression(measures: np.ndarray, is_yes: np.ndarray) -> np.ndarray:
    """Return a weight for each column of `measures`, by Newton's method."""
    weights = np.zeros(measures.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = expit(measures @ weights)
        gradient = measures.T @ (is_yes - chances) - RIDGE * weights
        variances = chances * (1 - chances)
        curvature = (measures.T * variances) @ measures + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, gradient)
    return weights


@click.command(help=__doc__)
@click.argument("archive")
def main(archive: str) -> None:
    practice = pd.read_csv(PRACTICE, sep="\t", keep_default_na=False)
    cases = cases_of(ctn.Network.from_files(archive).structure, practice)

    lines = ["# The weights of the regressions in chances.py. benchmarks/fit_design.py fits them."]
    for group, measures_of in MEASURES.items():
        for question, measures in measures_of.items():
            names = [INTERCEPT, *measures]
            weights = logistic_regression(cases[names].to_numpy(float), cases[question].to_numpy())
            lines += ["", f"[{group}.{question}]"]
            lines += [f"{name} = {weight:.2f}" for name, weight in zip(names, weights, strict=True)]
    WEIGHTS.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
