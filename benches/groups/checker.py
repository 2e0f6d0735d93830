"""The 27526 checker alone, on the 3x3 tour."""

from collections.abc import Iterator

import tours
from figures import Figure, speedup
from workshop import Workshop


def measure(shop: Workshop) -> Iterator[Figure]:
    source, tour = tours.largest(shop)
    checkers = [tours.kit_checker, tours.testlib_checker]

    # Accepting is easy. Both must also notice that the last step leads back to a board already seen.
    rows = tour.read_text().splitlines(keepends=True)
    spoiled = shop.write("spoiled.out", "".join(rows[:-3] + rows[-9:-6]))
    for checker in checkers:
        checker(source, spoiled, "WA").run()

    ours, theirs = shop.race([checker(source, tour) for checker in checkers], rounds=21)
    yield speedup("27526 checker, 3x3", ours, theirs, at_least=8)
