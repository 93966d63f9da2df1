"""Whether a corpus that was stored agrees with itself."""

from collections import Counter
from collections.abc import Iterator

from ctn.corpora.corpus import Corpus
from ctn.corpora.lexicon import DROPPED
from ctn.corpora.sentence import Tree


def _is_whole(tree: Tree) -> bool:
    subtrees = 0
    for step in tree:
        if isinstance(step, int) and not 2 <= step <= subtrees:
            return False
        subtrees += 1 if isinstance(step, str) else 1 - step
    return subtrees == 1


def corpus_faults(corpus: Corpus, digest: str) -> Iterator[str]:
    """Yield what is wrong with a corpus that should have this digest. With no fault, its network can be built."""
    in_trees: Counter[str] = Counter()
    for sentence, seen in corpus.sentences.items():
        if not (_is_whole(sentence.tree) and seen.places):
            yield f"the sentence {sentence.text[:40]!r} has a broken tree or no place"
        for step in sentence.tree:
            if isinstance(step, str):
                in_trees[step] += len(seen.places)
    places = sorted(place for seen in corpus.sentences.values() for place in seen.places)
    if not places or len(places) != corpus.size or places != list(range(corpus.size)):
        yield f"{len(places):,} sentences are there, in place of the {corpus.size:,} that were stored"
    if corpus.digest() != digest:
        yield "the sentences do not match their digest"

    from_forms: Counter[str] = Counter()
    for outcomes in corpus.lexicon.forms.values():
        from_forms.update(outcomes)
    del from_forms[DROPPED]
    listed = {word: entry.count for word, entry in corpus.lexicon.words.items()}
    for what, counts in (("words", listed), ("written forms", from_forms)):
        if wrong := sorted({word for word, _ in counts.items() ^ in_trees.items()}):
            yield f"the counts of {len(wrong):,} {what} do not match the sentences, such as {wrong[0]!r}"
