"""The wait after an edit. Every run gets sources that no cache has seen."""

import shutil
import uuid
from collections.abc import Callable, Iterator
from dataclasses import replace

from figures import Figure, cost, speedup
from groups.judge import passed_isolated
from groups.stress import passed
from race import Contestant
from workshop import Workshop, peer_source, testlib

SAMPLES = [("3\n1 -2 3\n", "3\n"), ("1\n-5\n", "-5\n"), ("4\n2 -1 2 -9\n", "3\n")]
JUDGE = "g++ -O2 sol.cpp -o sol && for t in 1 2 3; do ./sol <samples/$t.in | cmp - samples/$t.ans || exit 1; done"
FOUR_BUILDS = "printf '%s\\n' gen valid brute sol | xargs -P2 -I{} g++ -O2 {}.cpp -o {}"


def editing(shop: Workshop, contestant: Contestant, sources: dict[str, str]) -> Contestant:
    def edit() -> None:
        for name, text in sources.items():
            shop.write(name, f"{text}// {uuid.uuid4()}\n")

    return replace(contestant, prepare=edit)


def settle(contestant: Contestant) -> None:
    """Headers are precompiled by the fourth command that needs them."""
    for _ in range(4):
        contestant.run()


def shell(shop: Workshop, name: str, line: str, is_right: Callable[[str], bool], exit_code: int = 0) -> Contestant:
    return Contestant(name, ["bash", "-c", f'cd "$0" && {line}', shop.scratch], is_right, exit_code)


def measure(shop: Workshop) -> Iterator[Figure]:
    here = shop.scratch
    for number, (text, answer) in enumerate(SAMPLES, 1):
        shop.write(f"samples/{number}.in", text)
        shop.write(f"samples/{number}.ans", answer)
    solution = peer_source("edit_solution").read_text()

    def race(contestants: list[Contestant], sources: dict[str, str], subject: str, at_least: float) -> Figure:
        ours, theirs = (editing(shop, contestant, sources) for contestant in contestants)
        settle(ours)
        timings = shop.race([ours, theirs], rounds=5)
        return speedup(subject, timings[0], timings[1], at_least=at_least)

    arguments = ["judge", str(here / "samples"), str(here / "sol.cpp"), "--json"]
    judge = shop.hardcase(arguments, passed_isolated(len(SAMPLES)))
    by_hand = shell(shop, "g++ -O2, run, cmp", JUDGE, lambda log: not log)
    yield race([judge, by_hand], {"sol.cpp": solution}, "edit and judge", 2.5)

    def names_the_slip(log: str) -> bool:
        return "endinsg" in log

    failing = [
        shop.hardcase(arguments, names_the_slip, exit_code=1),
        shell(shop, "g++ -O2", JUDGE, names_the_slip, exit_code=1),
    ]
    yield race(failing, {"sol.cpp": solution.replace("endings.back", "endinsg.back")}, "edit with a compile error", 3)

    def edit_and_empty_cache() -> None:
        shutil.rmtree(here / "cache", ignore_errors=True)
        shop.write("sol.cpp", solution)

    environment = {**(judge.environment or {}), "HARDCASE_CACHE": str(here / "cache")}
    first = replace(judge, prepare=edit_and_empty_cache, environment=environment)
    timings = shop.race([first, by_hand], rounds=5)
    yield cost("judge on an empty cache", timings[0], timings[1], at_most=1.25)

    shutil.copy(testlib() / "testlib.h", here)
    sources = {
        "gen.cpp": peer_source("testlib_generator").read_text(),
        "valid.cpp": peer_source("testlib_validator").read_text(),
        "brute.cpp": "#include <bits/stdc++.h>\n" + peer_source("array_brute").read_text(),
        "sol.cpp": solution,
    }
    roles = [f"--generator={here}/gen.cpp", f"--validator={here}/valid.cpp", f"--reference={here}/brute.cpp"]
    stress = shop.hardcase(["stress", here / "sol.cpp", *roles, "--cases=1", "-j2", "--json"], passed(1))
    builds = shell(shop, "four g++ -O2, two at a time", FOUR_BUILDS, lambda log: not log)
    yield race([stress, builds], sources, "first stress case", 2.5)
