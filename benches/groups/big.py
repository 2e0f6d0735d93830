"""`hardcase judge` on 20 tests of 10 MB, with isolation on. The peer is given the program already built."""

import random
import time
from collections.abc import Iterator

from figures import Figure, speedup
from groups.judge import passed_isolated
from race import Contestant
from workshop import Workshop, peer, peer_source

TESTS = 20
LOOP = 'for test in "$1"/*.in; do "$0" <"$test" | cmp - "${test%.in}.ans" || exit 1; done'


def measure(shop: Workshop) -> Iterator[Figure]:
    numbers = random.Random(1).choices(range(10**8, 10**9), k=10**6)
    text = "".join(f"{number}\n" for number in numbers)
    for test in range(TESTS):
        for extension in ("in", "ans"):
            shop.write(f"tests/{test}.{extension}", f"{test}\n{text}")
    # hardcase remembers nothing of a file that was written a moment ago.
    time.sleep(4)
    folder = shop.scratch / "tests"
    loop = Contestant("sol <in | cmp - ans", ["bash", "-c", LOOP, peer("copy"), folder], lambda log: not log)
    judge = shop.hardcase(["judge", folder, peer_source("copy"), "-j2", "--json"], passed_isolated(TESTS))
    timings = shop.race([judge, loop], rounds=7)
    yield speedup(f"judge, {TESTS} tests of 10 MB", timings[0], timings[1], at_least=1)
