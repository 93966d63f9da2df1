"""A cache for work whose requests are all known in advance."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Result = TypeVar("Result")


class Reused(Generic[Key, Result]):
    """Calls `work`, and keeps each result just until the last of the `requests` for it.

    An ordinary cache would fill up with results that nobody asks for again. This one keeps at most
    `room` results, and any others are worked out anew. Threads may share it.
    """

    def __init__(self, work: Callable[[Key], Result], requests: Iterable[Key], room: int) -> None:
        self._work = work
        self._room = room
        self._requests_left = Counter(requests)
        self._kept: dict[Key, Result] = {}
        self._lock = threading.Lock()

    def __call__(self, key: Key) -> Result:
        result = self._kept.get(key)
        if result is None:
            result = self._work(key)

        with self._lock:
            self._requests_left[key] -= 1
            if self._requests_left[key] <= 0:
                self._kept.pop(key, None)
            elif len(self._kept) < self._room:
                self._kept[key] = result
        return result
