"""From the labels of spaCy's English and German models to Universal Dependencies.

Those models make a preposition the head of its object, and a copula the head of its predicate. Universal Dependencies
does the opposite, and the trees and roles follow it.
"""

from collections import defaultdict
from collections.abc import Sequence

from ctn.corpora.sentence import Word

_RENAMED = {
    **{"dobj": "obj", "nsubjpass": "nsubj:pass", "csubjpass": "csubj:pass", "dative": "iobj"},
    **{"sb": "nsubj", "oa": "obj", "da": "iobj"},
}
_OF_PREPOSITION = ("pobj", "nk", "pcomp", "prep")
_OF_COPULA = ("attr", "acomp", "pd", "oc", "xcomp", "prep")
_PREPOSITIONS = frozenset({"prep", "agent", "dative"})

SIGNS = frozenset({*_RENAMED, *_PREPOSITIONS, "pobj", "pcomp", "attr", "acomp", "nk", "pd", "oc"})
"""Labels that Universal Dependencies does not have."""


def to_universal(words: Sequence[Word], heads: list[int], relations: list[str]) -> None:
    """Change a sentence's `heads` and `relations` in place."""
    dependents: dict[int, list[int]] = defaultdict(list)
    for index, head in enumerate(heads):
        dependents[head].append(index)
    labels = list(relations)

    def first(head: int, wanted: Sequence[str]) -> int | None:
        return next((d for label in wanted for d in dependents[head] if labels[d] == label), None)

    def promote(child: int, head: int, relation: str) -> None:
        """Put `child` in the place of `head`, which becomes its dependent."""
        heads[child], relations[child], labels[child] = heads[head], relations[head], labels[head]
        siblings = dependents[heads[head]]
        siblings[siblings.index(head)] = child
        for other in [head, *dependents.pop(head)]:
            if other != child:
                heads[other] = child
                dependents[child].append(other)
        relations[head] = labels[head] = relation

    markers = [i for i, word in enumerate(words) if labels[i] in _PREPOSITIONS or word.pos == "adp"]
    for marker in reversed(markers):  # from the right, so that both words of "out of" reach the noun
        if (noun := first(marker, _OF_PREPOSITION)) is not None and (words[marker].pos != "noun"):
            is_clause = labels[noun] == "pcomp" and words[noun].pos in ("verb", "aux")
            promote(noun, marker, "mark" if is_clause else "case")
            relations[noun] = "obl"
    for index, word in enumerate(words):
        if first(index, ["expl"]) is not None and (subject := first(index, ["attr"])) is not None:
            relations[subject] = "nsubj"  # "there is a knife"
        elif word.pos == "aux" and (predicate := first(index, _OF_COPULA)) is not None:
            if (
                word.name == "werden"
                and _is_participle(words[predicate])
                and (patient := first(index, ["sb"])) is not None
            ):
                relations[patient] = "nsubj:pass"
            promote(predicate, index, "cop")
    relations[:] = [_RENAMED.get(relation, relation) for relation in relations]


def _is_participle(word: Word) -> bool:
    """Tell the German passive from the future, whose verb is an infinitive."""
    return word.pos == "verb" and word.form != word.name
