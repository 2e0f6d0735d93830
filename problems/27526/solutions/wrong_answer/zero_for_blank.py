# Plain changes along a snake through the rows.
# Fault: it prints the blank as 0, not #.
import sys


def plain_changes(pieces: bytes) -> list[bytes]:
    """List every order of the pieces, each one adjacent swap from the one before."""
    orders = [b""]
    for length in range(len(pieces)):
        piece = pieces[length : length + 1]
        sweeps = (range(length, -1, -1), range(length + 1))
        orders = [order[:gap] + piece + order[gap:] for index, order in enumerate(orders) for gap in sweeps[index % 2]]
    return orders


def main() -> None:
    rows, columns = map(int, input().split())
    cells = rows * columns
    solved = b"12345678"[: cells - 1] + b"0"
    snake = [
        row * columns + (columns - 1 - column if row % 2 else column)
        for row in range(rows)
        for column in range(columns)
    ]
    orders = plain_changes(bytes(solved[cell] for cell in snake))
    joined = b"".join(orders)

    board_size = rows * (columns + 1)
    tour = bytearray(b"\n" * (board_size * len(orders)))
    for position, cell in enumerate(snake):
        tour[cell + cell // columns :: board_size] = joined[position::cells]
    sys.stdout.buffer.write(tour)


main()
