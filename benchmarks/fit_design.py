"""Fit the weights by which `ctn design` judges a noun, and write them to weights.toml.

    python -m benchmarks.fit_design everyday.ctn

Each context of design_practice.tsv is model-labelled: with its typical nouns, with the categories
or kinds that are possible in its blank and those that are doubtful, and with its scenes. Any other
category is impossible. Each everyday noun in each context is one case of the regressions.
"""

from functools import cache
from pathlib import Path

import click
import numpy as np
import pandas as pd
from scipy.special import expit

import ctn
from ctn.analysis import design
from ctn.analysis.design.contexts import read_materials
from ctn.analysis.design.evidence import Witness
from ctn.analysis.design.items import read_items
from ctn.analysis.design.kinds import everyday_nouns, kinds_of, read_toml
from ctn.analysis.design.merits import INTERCEPT, WITH_CATEGORIES, WITHOUT_CATEGORIES
from ctn.analysis.design.nouns import NounUses, noun_table
from ctn.analysis.stimuli.reading import Columns, cue_columns
from ctn.cues.cue import Cue
from ctn.network.structure import Structure
from ctn.util.tables import read_table

PRACTICE = Path(__file__).with_name("design_practice.tsv")
WEIGHTS = Path(design.__file__).with_name("weights.toml")

KINDS = list(read_toml("categories.toml"))
OF_SLOT = ["category_score", "category_fit", "category_likeness", "kind_breadth", "family_breadth"]
OF_NOUN = ["score", "is_seen", "likeness", "cluster_fit"]
MEASURES = {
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

SHORTHANDS = {
    "being": "person animal",
    "bulky": "vehicle furniture device",
    "portable": (
        "clothing instrument weapon container tool cloth text artifact food stones gems "
        "electronics instruments_of_measure locks gear lamps flowers parts_of_plants medicines"
    ),
}
"""What the labels call several kinds and categories at once."""

NEWTON_STEPS = 12
RIDGE = 1.0


@cache
def nouns_by_label() -> dict[str, set[str]]:
    """Return the nouns of each category, kind and shorthand."""
    nouns_of: dict[str, set[str]] = {}
    for kind, categories in read_toml("categories.toml").items():
        for category, nouns in categories.items():
            nouns_of[category] = set(nouns.split())
        nouns_of[kind] = set(" ".join(categories.values()).split())
    for shorthand, labels in SHORTHANDS.items():
        nouns_of[shorthand] = set().union(*(nouns_of[label] for label in labels.split()))
    return nouns_of


def answers(labels: pd.Series, lemmas: pd.Series) -> pd.DataFrame:
    """Return what one context's labels answer to each question, for each noun."""
    nouns_of = nouns_by_label()
    scenes = read_toml("scenes.toml")

    def is_among(names: str) -> pd.Series:
        return lemmas.isin(set().union(*(nouns_of[name] for name in names.split())))

    is_typical = lemmas.isin(labels["typical"].split())
    is_possible = is_typical | is_among(labels["possible"])
    scene_nouns = " ".join(scenes[name] for name in labels["scenes"].split())
    return pd.DataFrame(
        {
            "typical": is_typical,
            "possible": is_possible,
            "impossible": ~is_possible & ~is_among(labels["doubtful"]),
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
    kinds = kinds_of(nouns["lemma"], "en")

    cases = []
    for cue, (_, labels) in zip(cues_of(structure, practice), practice.iterrows(), strict=True):
        evidence = witness.evidence(cue)
        # A real design knows no labels. So the models' scores stand in for its typical nouns.
        typical_weights = np.nan_to_num(np.exp(evidence.score + evidence.category_score))
        kinship = witness.kinship(cue, evidence, typical_weights)
        measures = pd.DataFrame(evidence._asdict() | kinship._asdict())
        labelled = answers(labels, nouns["lemma"])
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

    lines = ["# The weights of the regressions in merits.py. benchmarks/fit_design.py writes them."]
    for group, measures_of in MEASURES.items():
        for question, measures in measures_of.items():
            names = [INTERCEPT, *measures]
            weights = logistic_regression(cases[names].to_numpy(float), cases[question].to_numpy())
            lines += ["", f"[{group}.{question}]"]
            lines += [f"{name} = {weight:.2f}" for name, weight in zip(names, weights, strict=True)]
    WEIGHTS.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
