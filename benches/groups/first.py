"""From the command to a shrunk counterexample, beside builds and a shell loop that stops at the first difference."""

import json
import shutil
from collections.abc import Callable, Iterator
from dataclasses import replace

from figures import Figure, cost, speedup
from groups.builds import SAMPLES, editing, settle, shell
from race import Contestant
from workshop import Workshop, peer_source, testlib

BRUTE = "#include <bits/stdc++.h>\n" + peer_source("array_brute").read_text()
#: It takes the empty subarray for one.
WRONG = "#include <bits/stdc++.h>\n" + peer_source("array_scan").read_text().replace("<< best", "<< std::max(best, 0L)")
BUILD = "printf '%s\\n' {} | xargs -P{} -I@ g++ -O2 @.cpp -o @"
LOOP = "for ((i = 0; ; i++)); do ./gen $i >in && ./brute <in >ans && ./sol <in | cmp - ans || exit 1; done"


def is_shrunk(printed: str) -> bool:
    failure = json.loads(printed.splitlines()[-1])["failure"]
    return bool(failure["verdict"] == "WA" and len(failure["input"].split()) <= 4)


def stress_in(shop: Workshop, folder: str, *options: str) -> Contestant:
    shop.write(f"{folder}/sol.cpp", WRONG)
    shop.write(f"{folder}/brute.cpp", BRUTE)
    ours = shop.hardcase(["stress", "sol.cpp", "-j2", "--seed=1", "--json", *options], is_shrunk, exit_code=1)
    return replace(ours, folder=shop.scratch / folder)


def with_jury(shop: Workshop) -> Contestant:
    shop.write("gen.cpp", peer_source("testlib_generator").read_text())
    shop.write("validator.cpp", peer_source("testlib_validator").read_text())
    shutil.copy(testlib() / "testlib.h", shop.scratch)
    return stress_in(shop, ".")


def with_samples(shop: Workshop) -> Contestant:
    for number, (text, answer) in enumerate([SAMPLES[0], SAMPLES[2]], 1):
        shop.write(f"alone/{number}.in", text)
        shop.write(f"alone/{number}.out", answer)
    return stress_in(shop, "alone")


def cold(contestant: Contestant) -> Contestant:
    """It starts with no cache, and no memory of a failure."""
    kept = contestant.folder / ".hardcase"
    environment = {**(contestant.environment or {}), "HARDCASE_CACHE": str(kept / "cache")}
    return replace(contestant, environment=environment, prepare=lambda: shutil.rmtree(kept, ignore_errors=True))


def after_one_run(contestant: Contestant, edit: Callable[[], None]) -> Contestant:
    def prepare() -> None:
        contestant.run()
        edit()

    return replace(contestant, prepare=prepare)


def measure(shop: Workshop) -> Iterator[Figure]:
    def by_hand(name: str, programs: str) -> Contestant:
        return shell(shop, name, f"{BUILD.format(programs, 2)} && {LOOP}", lambda log: "differ" in log, exit_code=1)

    ours = with_jury(shop)
    first, second = shop.race([cold(ours), by_hand("three builds and a loop", "gen brute sol")], rounds=3)
    yield speedup("cold, to a counterexample", first, second, at_least=1.5)

    edited = [editing(shop, each, {"sol.cpp": WRONG}) for each in (ours, by_hand("one build and a loop", "sol"))]
    first, second = shop.race([after_one_run(cold(ours), edited[0].prepare), edited[1]], rounds=3)
    yield speedup("after the first edit", first, second, at_least=3)
    settle(edited[0])
    first, second = shop.race(edited, rounds=5)
    yield speedup("after a later edit", first, second, at_least=3)

    builds = shell(shop, "two builds in turn", BUILD.format("brute sol", 1), lambda log: not log)
    first, second = shop.race([cold(with_samples(shop)), builds], rounds=3)
    yield cost("cold, from samples alone", first, second, at_most=1.5)
