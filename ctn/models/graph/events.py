"""The models ``ctn-expect`` and ``ctn-typical``, which know the role of every word.

What they are stands in ``ctn/network/events/table.json``. This module adds up the terms that the
evaluator works out, and says which words may be answers.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from ctn.cues.cue import Cue
from ctn.cues.word_by_word import score_content_words
from ctn.models.explanation import AVERAGE, Evidence, Path, paths_through
from ctn.models.graph.evidence import evidence_of, name_of, ways_of
from ctn.models.graph.links import question_of
from ctn.models.graph_scorer import IN_CUE, GraphScorer
from ctn.models.ranking import Query, Ranked, ranked
from ctn.models.scorer import Item, finite, left_out
from ctn.network.events.batch import Batch, order_for_reuse, sums_alone
from ctn.network.events.evaluator import Evaluator
from ctn.network.events.question import Question
from ctn.network.structure import DERIVED_VERSION
from ctn.util.parallel import cores, on_threads
from ctn.util.ties import among_best

NO_ANSWER = "a pronoun, function word or symbol"

_MOST_THREADS = 8
_PIECES_PER_THREAD = 50
"""Small pieces of work keep all threads busy, and let Ctrl-C end the work soon."""


class EventScorer(GraphScorer):
    """Adds up the weighted terms of the table's model `name`.

    If `is_probability`, the sums are shifted so that the chances of all answers add up to 1.
    """

    name: ClassVar[str]
    is_probability: ClassVar[bool] = False
    reads_roles = True
    version = DERIVED_VERSION

    @property
    def evaluator(self) -> Evaluator:
        """The network's evaluator, whose caches both models use."""
        return self.structure.evaluator

    def question(self, cue: Cue) -> Question:
        """Return a cue as the evaluator reads it."""
        return question_of(cue, self.structure, self.evaluator.arrays)

    def knows(self, word: str) -> bool:
        return word in self.evaluator.arrays.index

    def describe(self, cue: Cue) -> str | None:
        return left_out(self, cue)

    def why_missing(self, cue: Cue, word: str) -> str:
        return IN_CUE if word in cue.words else NO_ANSWER

    # Scores

    def score(self, cue: Cue, candidates: Sequence[str]) -> list[float | None]:
        return self.score_many([(cue, candidates)])[0]

    def all_scores(self, cue: Cue) -> np.ndarray:
        """Return the score of each word of the network, or NaN if it has none."""
        question = self.question(cue)
        sums = sums_alone(self.evaluator, self.name, question)
        nodes = np.arange(len(self.structure.words))
        if self.is_probability:
            scores = self._log_probabilities(question, sums, nodes)
        else:
            scores = sums[nodes]
        return np.where(self._has_score(cue, question, nodes), scores, np.nan)

    def rank(self, query: Query) -> list[Ranked]:
        """Return the best candidates. Unless they are listed, all are scored at once."""
        if query.among is not None:
            return super().rank(query)
        nodes = query.nodes(self.structure, self.reads_roles)
        scores = self.all_scores(query.cue)[nodes]
        best = among_best(scores, query.top)
        words = [self.structure.words[node] for node in nodes[best].tolist()]
        return ranked(self, self.structure, query, words, scores[best].tolist())

    def score_many(self, items: Sequence[Item]) -> list[list[float | None]]:
        """Score many cues' candidates. What they share is worked out once, if memory allows."""
        index = self.structure.index
        questions = [self.question(cue) for cue, _ in items]
        node_lists = []
        for _, words in items:
            word_nodes = [index.get(word, -1) for word in words]
            node_lists.append(np.array(word_nodes, int))
        # An unknown word is scored as the node 0 is, and its score is then struck out.
        all_nodes = np.concatenate([[0], *node_lists])
        candidates = np.unique(all_nodes.clip(0))

        # A probability needs the sums of all words. Otherwise the candidates' are enough.
        batch = Batch(
            self.evaluator, self.name, questions, candidates, for_all_words=self.is_probability
        )
        results: list[list[float | None]] = [[] for _ in items]

        def score_items(positions: np.ndarray) -> None:
            for position in positions:
                cue, _ = items[position]
                question = questions[position]
                is_known = node_lists[position] >= 0
                nodes = node_lists[position].clip(0)
                sums = batch.sums(position)
                if self.is_probability:
                    scores = self._log_probabilities(question, sums, nodes)
                else:
                    scores = sums[candidates.searchsorted(nodes)]
                has_score = is_known & self._has_score(cue, question, nodes)
                scores = np.where(has_score, scores, np.nan)
                results[position] = finite(scores.tolist())

        threads = min(cores(), _MOST_THREADS)
        pieces = np.array_split(order_for_reuse(questions), _PIECES_PER_THREAD * threads)
        on_threads(score_items, [piece for piece in pieces if len(piece)], threads)
        return results

    def _has_score(self, cue: Cue, question: Question, nodes: np.ndarray) -> np.ndarray:
        """Mark those of some nodes that are answers or names, and are not in the cue."""
        if cue.words and not question.cue_words:  # the network has no word of the cue
            return np.zeros(len(nodes), bool)
        is_in_cue = np.isin(nodes, question.words)
        return self.evaluator.arrays.is_content[nodes] & ~is_in_cue

    def _log_probabilities(
        self, question: Question, sums: np.ndarray, nodes: np.ndarray
    ) -> np.ndarray:
        """Return the log-probabilities of some nodes, given the `sums` of all words.

        An answer's is its probability among the answers. A name's is that among answers and names.
        """
        shifted = sums - sums.max()  # or else exp could overflow
        weights = np.exp(shifted)
        weights[question.words] = 0
        answers_total = weights[self._answer_nodes].sum()
        whole_total = answers_total + weights[self._name_nodes].sum()
        totals = np.where(self._is_name[nodes], whole_total or 1, answers_total or 1)
        return shifted[nodes] - np.log(totals)

    @cached_property
    def _answer_nodes(self) -> np.ndarray:
        return np.flatnonzero(self.structure.events["answers"])

    @cached_property
    def _name_nodes(self) -> np.ndarray:
        return np.flatnonzero(self._is_name)

    @cached_property
    def _is_name(self) -> np.ndarray:
        return self.structure.events["names"].astype(bool)

    # Explanations

    def terms(self, cue: Cue, word: str) -> dict[str, float]:
        """Return what each term adds for a word, beyond what it adds for an average word.

        That average is over the answers, each weighted by how usual it is in the blank's role. The
        last term is the score of the average word, so that all add up to this word's score.
        """
        question = self.question(cue)
        node = self.structure.index[word]
        answers = self._answer_nodes[~np.isin(self._answer_nodes, question.words)]
        usual = self.evaluator.usual(question.role)[answers]
        usual /= usual.sum() or 1

        terms = {}
        for weighted in self.evaluator.weighted(self.name, question):
            contribution = self.evaluator.contribution(weighted)
            average = (usual * contribution[answers]).sum()
            terms[name_of(self.evaluator, weighted.measure)] = float(contribution[node] - average)
        terms[AVERAGE] = float(self.all_scores(cue)[node]) - sum(terms.values())
        return terms

    def evidence(self, cue: Cue, word: str) -> list[Evidence]:
        """Return a record for each of a word's `terms`: the strongest first, and `AVERAGE` last."""
        values = self.terms(cue, word)
        records = []
        for weighted in self.evaluator.weighted(self.name, self.question(cue)):
            value = values[name_of(self.evaluator, weighted.measure)]
            records.append(
                evidence_of(self.structure, self.evaluator, weighted.measure, word, value)
            )
        records.sort(key=lambda record: -record.value)
        return [*records, Evidence(AVERAGE, AVERAGE, values[AVERAGE])]

    def explain(self, cue: Cue, words: Sequence[str], top: int) -> list[Path]:
        all_weighted = self.evaluator.weighted(self.name, self.question(cue))
        measures = [each.measure for each in all_weighted if each.measure.term.has_paths]
        ways = []
        for word in words:
            if self.structure.is_content_word(word):  # no path leads to a pronoun
                for measure in measures:
                    ways += ways_of(self.structure, self.evaluator, measure, word, top)
        return paths_through(self.structure, ways)


class Expect(EventScorer):
    """How likely a word is in the cue's blank, as the natural logarithm of a probability."""

    name = "ctn-expect"
    is_probability = True
    measure = "log-probability"

    def score_words(self, sentences: Sequence[Sequence[str]]) -> list[list[float | None]]:
        """Score each content word by the words before it."""
        return score_content_words(self.structure, self.score_many, sentences)


class Typical(EventScorer):
    """How well a word suits the cue's event, however seldom it would be said."""

    name = "ctn-typical"
    measure = "typicality"
