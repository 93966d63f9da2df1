"""WordNet's meanings as sentences. A synset gives three kinds:

examples      "Cut the rope!"                   parsed as they stand
definitions   "A knife is a tool for cutting."  one for each of the synset's usual words
relations     "A knife has a blade."            never parsed: the tree holds just the two words

A definition is parsed only once, as "This is a tool for cutting". Each of the synset's words then
takes the place of that stand-in.
"""

from collections.abc import Iterable, Iterator, Mapping
from math import log2

from ctn.corpora.grammar.articles import indefinite_article
from ctn.corpora.grammar.tags import word_set
from ctn.corpora.readers.text.passages import Passage, as_sentence
from ctn.corpora.sentence import IS, JOIN_TWO, Frame, Parse, Sentence, Tree, Word, fold
from ctn.corpora.starters.wordnet.entries import ALL_WORDS, Key
from ctn.corpora.starters.wordnet.synsets import Sense, Synset

_DEFINITION_OPENINGS = {
    "noun": "{} is",
    "verb": "{} is to",
    "adj": "{} is to be",
    "adv": "{} means",
}

# In these sentences, a phrase is "a knife" or "to cut", where a word is "knife" or "cut".
_IS = "{phrase} is {other_phrase}"
_HAS = "{phrase} has {other_phrase}"
_IS_PART_OF = "{phrase} is part of {other_phrase}"
_GOES_WITH = "The word {word} goes with {other_word}"
_HYPERNYM = "@"
_RELATION_SENTENCES = {
    _HYPERNYM: _IS,
    "%p": _HAS,  # part
    "%s": _HAS,  # substance
    "%m": _HAS,  # member
    "#p": _IS_PART_OF,
    "#s": _IS_PART_OF,
    "#m": _IS_PART_OF,
    ";c": _GOES_WITH,  # topic
    "+": _GOES_WITH,  # derivation
    "*": _GOES_WITH,  # entailment
    ">": _GOES_WITH,  # cause
}
"""The sentence for each of WordNet's pointer marks. Other pointers are not used."""

_PARTICLES = word_set("up out off down over away back in on")
_FUNCTION_WORDS = _PARTICLES | word_set("a an the of for to with at by and one's oneself")
_LEMMAS = {"is": "be", "has": "have", "goes": "go", "means": "mean", "an": "a"}
"""The lemmas of the words that the sentences above add."""
_DEFINITION_OF = "definition of"
"""The key of the metadata by which a definition's parse finds its synset again."""


def passages(synsets: Mapping[Key, Synset]) -> Iterator[Passage]:
    """Yield the text to be parsed: the definitions, each after its stand-in, and the examples."""
    for key, synset in synsets.items():
        has_common_word = any(sense.word.islower() for sense in synset.senses)
        if synset.definition and has_common_word:
            stand_in = " ".join(_stand_in(synset))
            text = f"{stand_in} {synset.definition}."
            fact = (_DEFINITION_OF, " ".join(key))
            yield Passage(synset.file, synset.line, text, metadata=(fact,))
        for example in synset.examples:
            yield Passage(synset.file, synset.line, as_sentence(example))


def sentences(synsets: Mapping[Key, Synset], parses: Iterable[Parse]) -> Iterator[Parse]:
    """Yield the sentences that follow from the parses of `passages`."""
    for parse in parses:
        is_example = not parse.metadata
        if is_example:
            yield parse
            continue
        _, synset_key = parse.metadata[0]
        pos, offset = synset_key.split()
        yield from _sentences_of_synset(synsets, synsets[pos, offset], parse)


def _sentences_of_synset(
    synsets: Mapping[Key, Synset], synset: Synset, definition: Parse
) -> Iterator[Parse]:
    """Yield the definition and the relations of each of a synset's everyday words."""
    for word_number, sense in enumerate(synset.senses, start=1):
        if not sense.word.islower():
            continue  # names of people, places and genera are not everyday words
        is_usual_sense = sense.rank == 1 or sense.uses > 0
        is_everyday = is_usual_sense and " " not in sense.word
        # The first word is defined in any case, so that the definition is not lost.
        if not is_everyday and word_number != 1:
            continue

        parses = [_definition_sentence(synset, sense, definition)]
        if is_everyday:
            parses += _relation_sentences(synsets, synset, word_number)
        # A common sense is said more often: twice from 3 uses on, three times from 15, and so on.
        repeats = int(1 + log2(1 + sense.uses) / 2)
        for _ in range(repeats):
            yield from parses


def _stand_in(synset: Synset) -> list[str]:
    """Return the words that make a whole sentence of a definition."""
    return ["They"] if synset.pos == "verb" else ["This", "is"]


def _definition_sentence(synset: Synset, sense: Sense, definition: Parse) -> Parse:
    """Return "A knife is a tool for cutting", whose tree joins the word to its definition."""
    parsed = definition.sentence
    stand_in_length = len(_stand_in(synset))
    defined_words = _content_words(sense.word, synset.pos)
    defined_name = defined_words[-1].name

    # The stand-in's frames go. A noun takes its place in them, after the other frames.
    frames: list[Frame] = []
    taken_over: list[Frame] = []
    for head, role, filler in parsed.frames:
        if filler not in ("this", "they"):
            frames.append((head, role, filler))
        elif filler == "this" and synset.pos == "noun":
            taken_over.append((head, role, defined_name))
    frames += taken_over
    new_roles = tuple((filler, role) for _, role, filler in taken_over)
    if synset.pos == "noun":
        frames += [(defined_name, IS, kind) for kind in _kinds(definition) if kind != defined_name]

    tree = _right_branching_tree(defined_words)
    if parsed.tree:
        tree = (*tree, *parsed.tree, JOIN_TWO)

    opening = _DEFINITION_OPENINGS[synset.pos].format(_as_phrase(sense.word, synset.pos))
    text = as_sentence(f"{opening} {synset.definition}")
    tokens = _tokens(opening) + parsed.tokens[stand_in_length:]
    sentence = Sentence(text, tree, tokens, tuple(frames))
    words = defined_words + definition.words[stand_in_length:]
    return Parse(sentence, words, definition.roles + new_roles, definition.file, definition.line)


def _kinds(definition: Parse) -> list[str]:
    """Return what the stand-in is said to be: *tool* in "This is a tool for cutting"."""
    said_of_nouns = {filler for _, role, filler in definition.sentence.frames if role == IS}
    return [word for word, role in definition.roles if role == IS and word not in said_of_nouns]


def _relation_sentences(
    synsets: Mapping[Key, Synset], synset: Synset, word_number: int
) -> Iterator[Parse]:
    """Yield "A mower is a garden tool" and the like, for one of a synset's words."""
    word = synset.senses[word_number - 1].word
    for pointer in synset.pointers:
        is_from_word = pointer.source_word in (ALL_WORDS, word_number)
        other = synsets.get(pointer.target)
        if pointer.mark not in _RELATION_SENTENCES or not is_from_word or other is None:
            continue
        # A whole synset is named by its first word.
        other_index = 0 if pointer.target_word == ALL_WORDS else pointer.target_word - 1
        other_word = other.senses[other_index].word
        if not other_word.islower() or other_word == word:
            continue

        text = _RELATION_SENTENCES[pointer.mark].format(
            word=word,
            other_word=other_word,
            phrase=_as_phrase(word, synset.pos),
            other_phrase=_as_phrase(other_word, other.pos),
        )
        left = _content_words(word, synset.pos)
        right = _content_words(other_word, other.pos)
        tree = (*_right_branching_tree(left), *_right_branching_tree(right), JOIN_TWO)

        # The last word of each heads it: "A mower is a garden tool" makes a mower a tool.
        frames: tuple[Frame, ...] = ()
        is_kind_of = pointer.mark == _HYPERNYM and synset.pos == "noun"
        if is_kind_of and left[-1].name != right[-1].name:
            frames = ((left[-1].name, IS, right[-1].name),)
        roles = tuple((filler, role) for _, role, filler in frames)

        sentence = Sentence(as_sentence(text), tree, _tokens(text), frames)
        yield Parse(sentence, left + right, roles, synset.file, synset.line)


def _as_phrase(word: str, pos: str) -> str:
    """Return "a knife", "to cut" or "to be sharp"."""
    if pos == "noun":
        return f"{indefinite_article(word)} {word}"
    if pos == "verb":
        return f"to {word}"
    if pos == "adj":
        return f"to be {word}"
    return word


def _content_words(entry: str, pos: str) -> tuple[Word, ...]:
    """Return the content words of an entry. "Give up" is one, as it is in a parsed sentence."""
    parts = fold(entry).split()
    is_phrasal_verb = pos == "verb" and len(parts) == 2 and parts[1] in _PARTICLES
    if is_phrasal_verb:
        names = [fold(entry)]
    else:
        names = [part.removesuffix("'s") or part for part in parts if part not in _FUNCTION_WORDS]
    if not names:  # there are only function words, as in "on and off"
        names = parts[-1:]

    # Only the head's part of speech is known: the first word of a verb, or else the last.
    head = 0 if pos == "verb" else len(names) - 1
    words = []
    for index, name in enumerate(names):
        word_pos = pos if index == head else ""
        words.append(Word(name, name, word_pos, kept=True))
    return tuple(words)


def _right_branching_tree(words: tuple[Word, ...]) -> Tree:
    names = [word.name for word in words]
    joins = [JOIN_TWO] * (len(words) - 1)
    return (*names, *joins)


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(_LEMMAS.get(word, word) for word in fold(text).split())
