"""Adding up the terms of many questions, so that what they share is worked out once.

A *part* is the weighted terms of one cue word, or those of the blank alone. Cues share their work
at two levels. In a table of verbs and objects, whole parts come again and again. In a table of
sentences, a word comes again with other weights, and only its measures are the same.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from ctn.network.events.evaluator import Evaluator, Measure, Weighted
from ctn.network.events.question import CueWord, Question
from ctn.util.reuse import Reused

_KEPT_NUMBERS = 2**26
"""So many numbers, which take half a gigabyte, are kept of the parts, and as many of measures."""

Part = tuple[Weighted, ...]


class Batch:
    """One model's sums for some questions.

    The sums are those of the `candidates` or, if `for_all_words`, those of all words.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        model: str,
        questions: Sequence[Question],
        candidates: np.ndarray,
        *,
        for_all_words: bool,
    ) -> None:
        self._evaluator = evaluator
        self._candidates = candidates
        self._for_all_words = for_all_words
        self._width = len(evaluator.arrays.words) if for_all_words else len(candidates)
        self._known = evaluator.known_values(candidates.tobytes())

        # Each distinct part gets a number, and a question is a list of such numbers.
        number_of: dict[Part, int] = {}
        self._part_numbers = []
        for question in questions:
            parts = _parts_of(evaluator.weighted(model, question))
            for part in parts:
                if part not in number_of:
                    number_of[part] = len(number_of)
            self._part_numbers.append([number_of[part] for part in parts])
        self._parts = list(number_of)

        room = _KEPT_NUMBERS // self._width
        measures = [weighted.measure for part in self._parts for weighted in part]
        self._values = Reused(self._work_out_values, measures, room)
        self._sum_of_part = Reused(self._add_up, chain.from_iterable(self._part_numbers), room)

    def sums(self, position: int) -> np.ndarray:
        """Return the sums of the question at a position. Ask once for each."""
        sums = np.zeros(self._width)
        for number in self._part_numbers[position]:
            sums += self._sum_of_part(number)
        return sums

    def _add_up(self, part_number: int) -> np.ndarray:
        return _part_sums(self._parts[part_number], self._values, self._width)

    def _work_out_values(self, measure: Measure) -> np.ndarray:
        """Return a measure's values. Those of the candidates are left for the next model."""
        if measure in self._known and not self._for_all_words:
            return self._known[measure]

        values = self._evaluator.values(measure)
        candidates_values = values[self._candidates]
        if len(self._known) * len(self._candidates) < _KEPT_NUMBERS:
            self._known[measure] = candidates_values
        return values if self._for_all_words else candidates_values


def sums_alone(evaluator: Evaluator, model: str, question: Question) -> np.ndarray:
    """Return one question's sums for all words.

    They are added part by part, as in a `Batch`, so that both agree to the last digit.
    """
    width = len(evaluator.arrays.words)
    parts = _parts_of(evaluator.weighted(model, question))
    sums = np.zeros(width)
    for part in parts:
        sums += _part_sums(part, evaluator.values, width)
    return sums


def order_for_reuse(questions: Sequence[Question]) -> np.ndarray:
    """Return an order in which questions that share a rare word stand together.

    That word's values can then be let go soon. A common word's are kept throughout anyway.
    """
    word_lists = [question.words for question in questions]
    uses = Counter(chain.from_iterable(word_lists))

    def rarest_words_first(position: int) -> list[tuple[int, int]]:
        shared_words = [word for word in word_lists[position] if uses[word] > 1]
        return sorted((uses[word], word) for word in shared_words)

    return np.array(sorted(range(len(questions)), key=rarest_words_first), int)


def _part_sums(part: Part, values_of: Callable[[Measure], np.ndarray], width: int) -> np.ndarray:
    sums = np.zeros(width)
    for weighted in part:
        values = values_of(weighted.measure)
        sums += weighted.times(values)
    return sums


def _parts_of(all_weighted: Sequence[Weighted]) -> list[Part]:
    """Group a question's weighted measures by their cue words."""
    parts: dict[CueWord | None, list[Weighted]] = defaultdict(list)
    for weighted in all_weighted:
        # The values follow from the term and its origin, so another cue word may share them.
        shared_measure = weighted.measure._replace(cue_word=None)
        shared = weighted._replace(measure=shared_measure)
        parts[weighted.measure.cue_word].append(shared)
    return [tuple(part) for part in parts.values()]
