# Breadth-first search that looks for the solved board only after making a move.
# Fault: the given board is never tested, so a solved one gets 2 instead of 0.
import sys
from collections import deque

SOLVED = 123456780
PLACE = [10 ** (8 - cell) for cell in range(9)]
NEIGHBOURS = [[b for b in range(9) if abs(a // 3 - b // 3) + abs(a % 3 - b % 3) == 1] for a in range(9)]


def fewest_moves(digits: str) -> int:
    start = int(digits)
    distance = {start: 0}
    queue = deque([(start, digits.index("0"))])
    while queue:
        board, blank = queue.popleft()
        moves = distance[board]
        for cell in NEIGHBOURS[blank]:
            tile = board // PLACE[cell] % 10
            moved = board + tile * (PLACE[blank] - PLACE[cell])
            if moved == SOLVED:
                return moves + 1
            if moved not in distance:
                distance[moved] = moves + 1
                queue.append((moved, cell))
    return -1


print(fewest_moves("".join(sys.stdin.read().split())))
