"""The 1525 table. Both programs tabulate every board, and then look up one of the two farthest."""

from collections.abc import Iterator

from figures import Figure, speedup
from race import Contestant
from workshop import Workshop, example, peer


def measure(shop: Workshop) -> Iterator[Figure]:
    board = shop.write("board.in", "8 6 7\n2 5 4\n3 0 1\n")
    programs = {"the 1525 solver": example("p1525_solver"), "std::map BFS": peer("map_bfs")}
    contestants = [Contestant(name, [path], "31\n".__eq__, stdin=board) for name, path in programs.items()]
    ours, theirs = shop.race(contestants, rounds=21)
    yield speedup("1525 table", ours, theirs, at_least=20)
