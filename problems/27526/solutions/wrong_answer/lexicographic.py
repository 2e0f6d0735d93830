# Lists the boards in lexicographic order, counting the blank as the highest tile.
# Fault: consecutive boards often differ by more than one step.
import sys
from itertools import permutations


def main() -> None:
    rows, columns = map(int, input().split())
    solved = "12345678"[: rows * columns - 1] + "#"
    layout = ("%s" * columns + "\n") * rows
    sys.stdout.write("".join([layout % board for board in permutations(solved)]))


main()
