import random
from collections import Counter

import pytest

from ctn.util.reuse import Reused


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("room", [0, 3, 20])
def test_results_are_right_and_with_enough_room_each_is_worked_out_once(seed, room):
    requests = random.Random(seed).choices(range(20), k=100)
    calls = Counter()

    def square(number):
        calls[number] += 1
        return number**2

    reused = Reused(square, requests, room)
    assert [reused(number) for number in requests] == [number**2 for number in requests]
    if room == 0:
        assert calls == Counter(requests)
    if room == 20:
        assert set(calls.values()) == {1}


def test_a_result_that_is_not_wanted_again_takes_no_room():
    calls = []

    def double(text):
        calls.append(text)
        return 2 * text

    requests = ["once", "a", "a", "b", "b"]
    reused = Reused(double, requests, room=1)
    for request in requests:
        reused(request)
    assert calls == ["once", "a", "b"]
