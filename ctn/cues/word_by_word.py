"""Asking a model of cues about each content word of a sentence, from the words before it alone.

For *bread* in "The chef cut the bread with a knife":

1. The word's part of speech is found: from the corpus if that leaves no doubt, and otherwise by
   parsing "The chef cut the bread".
2. "The chef cut the ___" is read as a cue for a noun. It is the same cue whichever noun follows.
3. The model scores *bread* for that cue.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ctn.corpora.sentence import MODIFIER, SUBJECT
from ctn.cues.cue import GAP, VERB, Cue
from ctn.cues.lookup import NOUNS, WordLookup
from ctn.cues.reader import CueReader, Request
from ctn.cues.reading import ADJECTIVE, NOUN, CueReading
from ctn.cues.running_text import RunningText, bare
from ctn.network.structure import Structure
from ctn.util.errors import InputError
from ctn.util.progress import progress

ScoreMany = Callable[[Sequence[tuple[Cue, Sequence[str]]]], list[list[float | None]]]
"""Gives the log-probabilities of each cue's candidates."""

_ADVERB = "adv"
_SCORED = (NOUN, VERB, ADJECTIVE, _ADVERB)
"""The parts of speech that get a score. A name counts as a noun."""

_LONGEST_CONTEXT = 20
"""So many words before a word are read."""
_WORDS_AT_ONCE = 5000
_ENDS_SENTENCE = re.compile(r"([!?]|(?<!^Mr)(?<!^Ms)(?<!^Dr)(?<!^St)(?<!^Mrs)(?<!\b\w)\.)\W*$")
"""The stop at the end of a word, but not the dot of a title or an initial."""

# Shares of a form's uses
_NEARLY_ALWAYS = 0.98
_MOSTLY = 0.5
_HARDLY_EVER = 0.02


class _Target(NamedTuple):
    """A word that may be a content word: where it is, the text before it, and its main form."""

    sentence_index: int
    word_index: int
    before: str
    word: str
    form: str


def score_content_words(
    structure: Structure, score_many: ScoreMany, sentences: Sequence[Sequence[str]]
) -> list[list[float | None]]:
    """Return each word's log-probability, as `Scorer.score_words` does."""
    text = RunningText(structure)
    reader = CueReader(text.lookup)
    targets = list(_targets(text, sentences))

    scores: list[list[float | None]] = [[None] * len(words) for words in sentences]
    with progress("Reading word by word", len(targets)) as advance:
        for start in range(0, len(targets), _WORDS_AT_ONCE):
            batch = targets[start : start + _WORDS_AT_ONCE]
            questions = _questions(reader, batch)
            answers = score_many(list(questions.values()))
            for target, (score,) in zip(questions, answers, strict=True):
                scores[target.sentence_index][target.word_index] = (
                    math.nan if score is None else score
                )
            advance(len(batch))
    return scores


def _targets(text: RunningText, sentences: Sequence[Sequence[str]]) -> Iterator[_Target]:
    """Yield the words that can be content words. A stop inside a text starts a new context."""
    for number, words in enumerate(sentences):
        context: list[str] = []
        for index, word in enumerate(words):
            form = text.main_form(word)
            if form and _may_be_content(text.lookup, form):
                before = " ".join(context[-_LONGEST_CONTEXT:])
                yield _Target(number, index, before, word, form)
            context.append(word)
            if _ENDS_SENTENCE.search(word):
                context = []


def _may_be_content(lookup: WordLookup, form: str) -> bool:
    if not lookup.is_known(form):
        return not form[0].isdigit()
    return lookup.share(form, (*NOUNS, *_SCORED)) > _HARDLY_EVER


def _questions(
    reader: CueReader, targets: Sequence[_Target]
) -> dict[_Target, tuple[Cue, list[str]]]:
    """Return the cue and the candidate of each target that is a content word."""
    lookup = reader.lookup
    pos_of = _parts_of_speech(reader, targets)

    # The reader knows no blank for an adverb. A noun's shows the same words before it.
    requests = []
    for target, pos in pos_of.items():
        requests.append(Request(f"{target.before} {GAP}", pos=NOUN if pos == _ADVERB else pos))

    questions = {}
    for (target, pos), reading in zip(pos_of.items(), reader.read_many(requests), strict=True):
        if reading.fault:
            raise InputError(reading.fault)
        word = lookup.candidate(target.form, pos=pos).text
        reading = _as_unfinished(reading, pos)

        # A model gives no score to a word of the cue, so a word that comes again is taken out.
        others = tuple(cue_word for cue_word in reading.words if cue_word.word != word)
        reading = replace(reading, words=others, is_sentence=True)
        cue = reading.cue_for(reads_roles=True, knows=lookup.words.__contains__)
        questions[target] = (cue, [word])
    return questions


def _parts_of_speech(reader: CueReader, targets: Sequence[_Target]) -> dict[_Target, str]:
    """Return the part of speech of each target that is a content word."""
    tags = {target: _sure_tag(reader.lookup, target.form) for target in targets}
    doubtful = [target for target in targets if tags[target] is None]
    if doubtful:
        texts = [_up_to_its_end(target) for target in doubtful]
        for target, parsed in zip(doubtful, reader.read_in_place(texts), strict=True):
            tags[target] = NOUN if parsed.tag in NOUNS else parsed.tag
    return {target: tag for target, tag in tags.items() if tag in _SCORED}


def _sure_tag(lookup: WordLookup, form: str) -> str | None:
    """Return a form's part of speech, if the corpus tells it better than the parser would."""
    # Where a text breaks off at an adjective, as "the old" does, the parser tends to see a noun.
    if lookup.share(form, [ADJECTIVE]) > _MOSTLY:
        return ADJECTIVE
    for pos in _SCORED:
        tags = NOUNS if pos == NOUN else (pos,)
        if lookup.share(form, tags) >= _NEARLY_ALWAYS:
            return pos
    return None


def _up_to_its_end(target: _Target) -> tuple[str, str, str]:
    """Return the text before a target's form, that form as written, and any rest such as "'s"."""
    written = bare(target.word)
    start = written.lower().rfind(target.form)
    if start < 0:
        return f"{target.before} ", written, ""
    end = start + len(target.form)
    return f"{target.before} {written[:start]}", written[start:end], written[end:]


def _as_unfinished(reading: CueReading, pos: str) -> CueReading:
    """Mend what comes of the reader's belief that the sentence ends at the blank."""
    # In "cut the ___", an adjective is not what is cut. It modifies a word that has yet to come.
    awaits_head = pos == _ADVERB or (pos == ADJECTIVE and reading.role != MODIFIER)
    if awaits_head:
        words = tuple(word._replace(role=None) for word in reading.words)
        role = MODIFIER if pos == ADJECTIVE else None
        return replace(reading, words=words, role=role, pos=pos)

    # A noun with no role yet, as in "The old ___", is most often the subject of a verb to come.
    if pos == NOUN and reading.role is None:
        return replace(reading, role=SUBJECT, pos=pos)
    return replace(reading, pos=pos)
