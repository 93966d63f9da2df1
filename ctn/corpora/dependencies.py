"""From a dependency parse to a tree of kept words, and to roles.

CoNLL-U and tagged brackets both end here, so that one sentence gives one tree in either format.
"""

from collections.abc import Sequence

from ctn.corpora.sentence import OBJECT, SUBJECT, Frame, Parse, Sentence, Tree, Word

ROOT = -1
"""The head of a word that has none."""

_ROLES = {"nsubj": SUBJECT, "nsubj:outer": SUBJECT, "nsubj:cop": SUBJECT}
_ROLES |= dict.fromkeys(("obj", "dobj", "nsubj:pass", "nsubjpass"), OBJECT)
_TURN = {relation: 0 if role == OBJECT else 2 for relation, role in _ROLES.items()} | {"csubj": 2, "csubj:pass": 2}


def parse_of(
    text: str, words: Sequence[Word], heads: Sequence[int], relations: Sequence[str], file: str, line: int
) -> Parse:
    """Return a parsed sentence. `heads` are indices into `words` or `ROOT`, and hold no cycle."""
    roles: list[tuple[str, str]] = []
    frames: list[Frame] = []
    for index, relation in enumerate(relations):
        if relation == "case":
            marker, filler = words[index], heads[index]
            role = marker.form if marker.pos == "verb" else marker.name  # "including", not "include"
            if filler == ROOT or marker.pos == "part" or role in (SUBJECT, OBJECT):  # the possessive is no preposition
                continue
        elif relation in _ROLES:
            role, filler = _ROLES[relation], index
        else:
            continue
        if words[filler].kept:
            roles.append((words[filler].name, role))
        if heads[filler] != ROOT and words[heads[filler]].pos == "verb":
            frames.append((words[heads[filler]].name, role, words[filler].name))
    tokens = tuple([word.name for word in words if word.pos != "punct"])
    sentence = Sentence(text, _tree(words, heads, relations), tokens, tuple(frames))
    return Parse(sentence, tuple(words), tuple(roles), file, line)


def _tree(words: Sequence[Word], heads: Sequence[int], relations: Sequence[str]) -> Tree:
    """Join each head to its dependents one at a time: object first, subject last, otherwise nearest, then left."""
    dependents: dict[int, list[int]] = {}  # only those that hold a kept word
    attached = {ROOT}
    for index, word in enumerate(words):
        while word.kept and index not in attached:
            attached.add(index)
            dependents.setdefault(heads[index], []).append(index)
            index = heads[index]

    tree: list[str | int] = []
    todo: list[int | str | None] = [ROOT] if dependents else []  # a subtree by its head, a word, or None to join two
    while todo:
        head = todo.pop()
        if not isinstance(head, int):
            tree.append(2 if head is None else head)
        elif head not in dependents:
            tree.append(words[head].name)
        else:
            joining = dependents[head]
            if len(joining) > 1:
                joining = [d for *_, d in sorted([(_TURN.get(relations[d], 1), abs(d - head), d) for d in joining])]
            core = words[head].name if head != ROOT and words[head].kept else joining.pop(0)
            for dependent in reversed(joining):
                todo += (None, dependent) if dependent > head else (None,)
            todo.append(core)
            todo += [dependent for dependent in joining if dependent < head]
    return tuple(tree)
