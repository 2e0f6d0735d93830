"""The whole `hardcase check` command, sandbox and all, on the 3x3 tour."""

from collections.abc import Iterator

import tours
from figures import Figure, speedup
from workshop import Workshop


def measure(shop: Workshop) -> Iterator[Figure]:
    source, tour = tours.largest(shop)
    ours, theirs = shop.race([tours.hardcase_check(shop, source, tour), tours.testlib_checker(source, tour)], rounds=21)
    yield speedup("check 27526, 3x3", ours, theirs, at_least=8)
