"""Races this checkout against the binary of another commit, and marks what has become slower.

Exits 0 if nothing has, 1 if something has, and 2 if this checkout cannot do some work.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import tours
from groups import builds, first, judge, stress
from race import BenchError, Contestant
from workshop import HOME, Workshop, call, peer_source

#: A fall of less than this share is not marked, however steady.
NOISE = 0.05
CPP = [peer_source(name) for name in stress.NAMES]
WORK: dict[str, Callable[[Workshop], Contestant]] = {
    "judge": lambda shop: judge.tiny_tests(shop)[0],
    "check": lambda shop: tours.hardcase_check(shop, *tours.largest(shop)),
    "stress": lambda shop: stress.from_generator(shop, CPP, 3000),
    "python": lambda shop: stress.from_generator(shop, [source.with_suffix(".py") for source in CPP], 300),
    "node": lambda shop: stress.from_generator(shop, [*CPP[:2], CPP[2].with_suffix(".js")], 200),
    "spec": lambda shop: stress.from_spec(shop, 3000),
    "edit": lambda shop: builds.editing(shop, first.with_jury(shop), {"sol.cpp": first.WRONG}),
    "cold": lambda shop: first.cold(first.with_jury(shop)),
}


def binary_of(commit: str) -> Path:
    """It is built once, and kept."""
    whole = call(["git", "rev-parse", "--verify", f"{commit}^{{commit}}"]).strip()
    kept = HOME / "commits" / whole
    if not kept.exists():
        with tempfile.TemporaryDirectory(dir=HOME) as clone:
            call(["git", "clone", "--quiet", "--no-checkout", ".", clone])
            call(["git", "-C", clone, "checkout", "--quiet", whole])
            places = [f"--manifest-path={clone}/Cargo.toml", f"--target-dir={clone}/target"]
            call(["cargo", "build", "--release", "--quiet", *places])
            kept.parent.mkdir(exist_ok=True)
            shutil.move(f"{clone}/target/release/hardcase", kept)
    return kept


def ratios_of(ours: Contestant, theirs: Contestant, rounds: int) -> list[float]:
    """How many times as fast ours is in each round, or nothing if theirs cannot do the work."""
    builds.settle(ours)
    try:
        builds.settle(theirs)
    except BenchError:
        return []
    ratios = []
    for lap in range(rounds):
        # Going second may help or harm, so they swap.
        step = (-1) ** lap
        own, other = [contestant.run() for contestant in (ours, theirs)[::step]][::step]
        ratios.append(other / own)
    return ratios


def has_fallen(ratios: list[float]) -> bool:
    return statistics.median(ratios) < 1 - NOISE and statistics.quantiles(ratios)[-1] < 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="the commit to compare with, such as main")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(WORK)} (default: all)")
    parser.add_argument("--rounds", type=int, default=5, metavar="N", help="timed runs of each (default: 5)")
    arguments = parser.parse_args()
    if arguments.rounds < 3 or not set(arguments.names) <= set(WORK):
        parser.error(f"give at least 3 rounds, and names among {', '.join(WORK)}")
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    HOME.mkdir(parents=True, exist_ok=True)
    binaries = {"ours": None, "theirs": binary_of(arguments.commit)}
    fell = False
    for name in arguments.names or WORK:
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=HOME) as scratch:
            ours, theirs = (
                WORK[name](Workshop(Path(scratch, side), binary, None, Path(scratch, f"cache-{side}")))
                for side, binary in binaries.items()
            )
            ratios = ratios_of(ours, theirs, arguments.rounds)
        if not ratios:
            print(f"{name:8}{arguments.commit} cannot do this", flush=True)
            continue
        fell |= has_fallen(ratios)
        spread = f"({min(ratios):.2f} to {max(ratios):.2f})"
        mark = "  FELL" if has_fallen(ratios) else ""
        print(f"{name:8}{statistics.median(ratios):.2f}x as fast  {spread}{mark}", flush=True)
    return int(fell)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
