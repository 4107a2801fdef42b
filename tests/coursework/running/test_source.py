"""Reading code, from the grader's several threads."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

from coursework.source import functions

CELL = ("def f(x):\n    return " + "+".join("x" * 100) + "\n") * 5


class Garbage:
    """It lets another thread run whenever it is collected, as in mid-parse."""

    def __init__(self):
        self.cycle = self

    def __del__(self):
        time.sleep(0.0001)


def parse_at(depth):
    Garbage()
    return parse_at(depth - 1) if depth else list(functions(CELL))


def test_threads_can_read_code_at_once(request):
    usual = gc.get_threshold()
    request.addfinalizer(lambda: gc.set_threshold(*usual))
    gc.set_threshold(700)  # Python's default, which conftest.py raises
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(parse_at, [*range(20)] * 5)) == [["f"]] * 100
