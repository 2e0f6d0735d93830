"""Tasks for a shrinker, each written once for hardcase and for Hypothesis.

`shrink_tasks.py NAME` lets Hypothesis shrink one, for each seed, and prints its input and runs as JSON lines.
"""

from __future__ import annotations

import importlib
import json
import random
import sys
from collections.abc import Callable
from itertools import accumulate
from typing import Any, NamedTuple

Draw = Callable[[int, int], int]
Lines = list[list[int]]
SEEDS = range(1, 4)
WIDE = 10**9


class Task(NamedTuple):
    generate: Callable[[Draw], Lines]
    fails: Callable[[Lines], bool]
    least: Lines


def array(draw: Draw, most: int, low: int, high: int) -> Lines:
    count = draw(1, most)
    return [[count], [draw(low, high) for _ in range(count)]]


def arrays(draw: Draw) -> Lines:
    count = draw(1, 8)
    return [[count]] + [line for _ in range(count) for line in array(draw, 8, -WIDE, WIDE)]


def table(draw: Draw) -> Lines:
    size = draw(1, 10)
    return [[size]] + [[draw(0, 99) for _ in range(size)] for _ in range(size)]


def edges(draw: Draw) -> Lines:
    size, count = draw(1, 20), draw(0, 40)
    return [[size, count]] + [[draw(1, size), draw(1, size)] for _ in range(count)]


def has_triangle(lines: Lines) -> bool:
    pairs = {frozenset(edge) for edge in lines[1:] if edge[0] != edge[1]}
    return any(one ^ other in pairs for one in pairs for other in pairs)


TASKS = {
    "reverse": Task(lambda draw: array(draw, 30, -WIDE, WIDE), lambda lines: lines[1] != lines[1][::-1], [[2], [0, 1]]),
    "lengthlist": Task(lambda draw: array(draw, 100, 0, 1000), lambda lines: max(lines[1]) >= 900, [[1], [900]]),
    "union": Task(arrays, lambda lines: len({x for row in lines[2::2] for x in row}) >= 5, [[1], [5], [0] * 5]),
    "overflow": Task(
        lambda draw: array(draw, 50, -WIDE, WIDE), lambda lines: max(accumulate(lines[1])) >= 2**31, [[3], [0] * 3]
    ),
    "table": Task(
        table,
        lambda lines: any(row[j] >= 90 and lines[j + 1][i] >= 80 for i, row in enumerate(lines[1:]) for j in range(i)),
        [[2], [0, 80], [90, 0]],
    ),
    "triangle": Task(edges, has_triangle, [[3, 3], [1, 2], [1, 3], [2, 3]]),
}


def shrink_with_hypothesis(task: Task, seed: int) -> tuple[Lines, int]:
    """The shrunk input, and how many different inputs were tested after the first failure."""
    hypothesis: Any = importlib.import_module("hypothesis")
    strategies: Any = importlib.import_module("hypothesis.strategies")
    tested: set[str] = set()

    def fails(lines: Lines) -> bool:
        does_fail = task.fails(lines)
        if tested or does_fail:
            tested.add(repr(lines))
        return does_fail

    inputs = strategies.composite(lambda take: task.generate(lambda low, high: take(strategies.integers(low, high))))
    settings = hypothesis.settings(database=None, max_examples=100_000, phases=["generate", "shrink"])
    return hypothesis.find(inputs(), fails, settings=settings, random=random.Random(seed)), len(tested) - 1


if __name__ == "__main__":
    for each_seed in SEEDS:
        print(json.dumps(shrink_with_hypothesis(TASKS[sys.argv[1]], each_seed)))
