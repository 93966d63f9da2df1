"""Spreading activation in one breadth-first pass, compiled. `reference.py` states the rule plainly."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
from numba import njit

from ctn.network.graph import Arrays, Cuts, Graph
from ctn.parallel import cores, shared_out

Source = tuple[int, Cuts]


class Arrivals(NamedTuple):
    """For each target: ln of its activation, minus infinity if none arrives; and if some does, its distance."""

    logs: np.ndarray
    distances: np.ndarray


_FAINT = 1e-250
"""Below this a double is about to underflow, and the pass starts again in logarithms."""


def log_activation(graph: Graph, source: int, cuts: Cuts, targets: np.ndarray) -> np.ndarray:
    """Return ln of the activation that `source` gives each of `targets`: minus infinity where none arrives."""
    return spread_all(graph, {(source, cuts): targets})[source, cuts].logs


def spread_all(graph: Graph, wanted: Mapping[Source, np.ndarray]) -> dict[Source, Arrivals]:
    """Spread from many sources, each as far as its own targets, on every core or on the cluster."""
    found = shared_out(partial(_spread_on_threads, graph.arrays), list(wanted.items()))
    return dict(zip(wanted, found, strict=True))


def _spread_on_threads(graph: Arrays, todo: Sequence[tuple[Source, np.ndarray]]) -> list[Arrivals]:
    threads = min(cores(), len(todo) // 4)
    if threads < 2:
        return _spread_in_turn(graph, todo)
    with ThreadPoolExecutor(threads) as pool:
        parts = list(pool.map(partial(_spread_in_turn, graph), [todo[start::threads] for start in range(threads)]))
    return [parts[place % threads][place // threads] for place in range(len(todo))]


def _spread_in_turn(graph: Arrays, todo: Sequence[tuple[Source, np.ndarray]]) -> list[Arrivals]:
    size = len(graph.strengths)
    state, queue, level = np.zeros((size, 2)), np.empty(size + 1, np.uint32), np.zeros(size, np.int32)
    results = []
    for (source, cuts), nodes in todo:
        targets = np.asarray(nodes, np.uint32)
        logs = _spread(graph, source, _as_array(cuts), targets, state, queue, level)
        if logs is None:
            level = _search(graph, source, _as_array(cuts))[0]
            logs = _spread_in_logs(graph, source, _as_array(cuts))[targets]
        results.append(Arrivals(logs, level[targets]))
    return results


def levels(graph: Graph, source: int, cuts: Cuts = ()) -> np.ndarray:
    """Return the number of links from `source` to each node, or -1 where no path leads."""
    return _search(graph.arrays, source, _as_array(cuts))[0]


def _as_array(cuts: Cuts) -> np.ndarray:
    return np.array(cuts, np.int64).reshape(-1, 2)


@njit(cache=True, nogil=True, inline="always")
def _is_cut(cuts: np.ndarray, start: int, end: int) -> bool:
    found = False
    for cut in range(len(cuts)):
        found |= (cuts[cut, 0] == start) & (cuts[cut, 1] == end)
    return found


@njit(cache=True, nogil=True, inline="always")
def _touches_cut(cuts: np.ndarray, node: int) -> bool:
    found = False
    for cut in range(len(cuts)):
        found |= (cuts[cut, 0] == node) | (cuts[cut, 1] == node)
    return found


@njit(cache=True, nogil=True, error_model="numpy")
def _spread(
    graph: Arrays,
    source: int,
    cuts: np.ndarray,
    targets: np.ndarray,
    state: np.ndarray,
    queue: np.ndarray,
    level: np.ndarray,
) -> np.ndarray | None:
    """Return the targets' log activation, or None if doubles cannot hold it. `state` comes and goes as zeros.

    ``state[v, 0]`` gathers what reaches v first, so it is 0 until v is found. ``state[v, 1]`` is what v offers each
    unit of a link's weight: nothing before its level's turn, its first arrival during it, its whole activation after.
    A node's activation is then the sum of its neighbours' offers, and the inner loop needs no branch.
    """
    starts, neighbours, weights, strengths = graph
    state[source, 0], queue[0] = 1.0, source
    begin, end, depth, pending, faintest = 0, 1, 0, 0, 1.0
    while begin < end and strengths[source] > 0:
        for place in range(begin, end):
            node = queue[place]
            state[node, 1], level[node] = state[node, 0] / strengths[node], depth
            faintest = min(faintest, state[node, 1])
        while pending < len(targets) and state[targets[pending], 0] > 0:
            pending += 1
        if faintest < _FAINT or pending == len(targets):
            break
        activation, tail = np.empty(end - begin), end
        for place in range(begin, end):
            node = queue[place]
            offer, total = state[node, 1], 0.0
            if _touches_cut(cuts, node):
                total = _gather(graph, node, cuts, state)
                for link in range(starts[node], starts[node + 1]):
                    other = neighbours[link]
                    if not _is_cut(cuts, node, other):
                        queue[tail] = other
                        tail += state[other, 0] == 0
                        state[other, 0] += offer * weights[link]
            else:
                for link in range(starts[node], starts[node + 1]):
                    other, weight = neighbours[link], weights[link]
                    queue[np.uint64(tail)] = other
                    tail += state[other, 0] == 0
                    state[other, 0] += offer * weight
                    total += state[other, 1] * weight
            activation[place - begin] = total if place else 1.0
        for place in range(begin, end):
            state[queue[place], 1] = activation[place - begin] / strengths[queue[place]]
        begin, end, depth = end, tail, depth + 1

    # The pass stops before the level of the last targets, which is the dearest: they alone gather their activation.
    for place in range(begin, end):
        state[queue[place], 0] = -1.0
    result = np.empty(len(targets))
    for place, node in enumerate(targets):
        offer = _gather(graph, node, cuts, state) / strengths[node] if state[node, 0] < 0 else state[node, 1]
        result[place] = 0.0 if node == source else np.log(offer * strengths[node])
    for place in range(end):
        state[queue[place], 0] = state[queue[place], 1] = 0.0
    return None if faintest < _FAINT else result


@njit(cache=True, nogil=True)
def _gather(graph: Arrays, node: int, cuts: np.ndarray, state: np.ndarray) -> float:
    total = 0.0
    for link in range(graph.starts[node], graph.starts[node + 1]):
        if not _is_cut(cuts, graph.neighbours[link], node):
            total += state[graph.neighbours[link], 1] * graph.weights[link]
    return total


@njit(cache=True, nogil=True)
def _search(graph: Arrays, source: int, cuts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each node's level, and the nodes that were reached in the order of their levels."""
    level = np.full(len(graph.strengths), -1, np.int32)
    queue = np.empty(len(level), np.uint32)
    level[source], queue[0], done, found = 0, source, 0, 1
    while done < found:
        node = queue[done]
        done += 1
        for other in graph.neighbours[graph.starts[node] : graph.starts[node + 1]]:
            if level[other] < 0 and not _is_cut(cuts, node, other):
                level[other], queue[found] = level[node] + 1, other
                found += 1
    return level, queue[:found]


@njit(cache=True, nogil=True)
def _spread_in_logs(graph: Arrays, source: int, cuts: np.ndarray) -> np.ndarray:
    """Return every node's log activation, however far away. Several times slower than `_spread`."""
    level, order = _search(graph, source, cuts)
    first, whole = np.full(len(level), -np.inf), np.full(len(level), -np.inf)
    first[source] = whole[source] = 0.0
    for gathering_whole in (False, True):
        for node in order[1:]:
            for link in range(graph.starts[node], graph.starts[node + 1]):
                other = graph.neighbours[link]
                if _is_cut(cuts, other, node):
                    continue
                share = np.log(graph.weights[link] / graph.strengths[other])
                nearer = level[other] == level[node] - 1
                if nearer and not gathering_whole:
                    first[node] = np.logaddexp(first[node], first[other] + share)
                elif gathering_whole and (nearer or level[other] == level[node]):
                    whole[node] = np.logaddexp(whole[node], (whole[other] if nearer else first[other]) + share)
    return whole
