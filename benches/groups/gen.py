"""Every 1525 board with its answer, against starting the solver once for each board."""

import json
from collections.abc import Iterator
from itertools import permutations

from figures import Figure, speedup
from loops import start_loop
from workshop import Workshop, example

#: The solver is started for one board in this many, since all of them would take a quarter of an hour.
STRIDE = 1000


def measure(shop: Workshop) -> Iterator[Figure]:
    answers = all_answers()

    def is_right(printed: str) -> bool:
        tests = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
        return len(tests) == len(answers) and {test["input"]: test["answer"] for test in tests} == answers

    gen = shop.hardcase(["gen", "1525", "--exhaustive", "--out", "-"], is_right, items=len(answers))
    starts = start_loop(shop, "a solver per board", [example("p1525_solver")], list(answers.items())[::STRIDE])
    ours, theirs = shop.race([gen, starts], rounds=3)
    yield speedup("gen 1525 --exhaustive", ours, theirs, at_least=30)


def all_answers() -> dict[str, str]:
    """Each input and its answer, by a search that owes nothing to hardcase."""
    sides = [[b for b in range(9) if abs(a // 3 - b // 3) + abs(a % 3 - b % 3) == 1] for a in range(9)]
    queue = ["123456780"]
    distance = {queue[0]: 0}
    for board in queue:
        for cell in sides[board.index("0")]:
            after = board.replace("0", "x").replace(board[cell], "0").replace("x", board[cell])
            if after not in distance:
                distance[after] = distance[board] + 1
                queue.append(after)
    layout = "{} {} {}\n" * 3
    return {layout.format(*tiles): f"{distance.get(''.join(tiles), -1)}\n" for tiles in permutations("012345678")}
