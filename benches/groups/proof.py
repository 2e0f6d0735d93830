"""The IDA* solution on all boards of 1525: in one run, in 64 shards, and on ten times as many random ones."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator

from figures import Figure, cost, footprint
from groups.kit import IDA_STAR, stress
from groups.stress import passed
from processes import usage
from race import Contestant, Timing
from workshop import Workshop

BOARDS = 362_880
SHARDS = 64


def is_complete(printed: str) -> bool:
    return passed(BOARDS)(printed) and json.loads(printed[printed.index("{") :])["complete"] is True


def run_watched(contestant: Contestant) -> tuple[float, int]:
    """The wall time, and the peak resident KiB of hardcase's own process."""
    peak = 0

    def watch(process: subprocess.Popen[bytes]) -> None:
        nonlocal peak
        while process.poll() is None:
            peak = found.peak if (found := usage(str(process.pid))) else peak
            time.sleep(0.05)

    return contestant.run(watch), peak


def measure(shop: Workshop) -> Iterator[Figure]:
    stress(shop).run()
    arguments = ["stress", "1525", str(IDA_STAR), "--exhaustive", "-j2", "--json"]
    whole = shop.hardcase(arguments, is_complete)
    before, peak = run_watched(whole)
    journals = [shop.scratch / f"{number}.journal" for number in range(1, SHARDS + 1)]
    laps = [
        shop.hardcase([*arguments, f"--shard={n}/{SHARDS}", f"--journal={path}"], passed(BOARDS // SHARDS)).run()
        for n, path in enumerate(journals, 1)
    ]
    # A whole run on either side of the shards evens out a drift in the machine's speed.
    seconds = (before + whole.run()) / 2
    yield Figure("IDA* on all boards", f"{seconds:.1f} s")
    yield footprint("IDA* on all boards", peak, under_mib=64)
    shop.hardcase(["merge", "--json", *journals], is_complete).run()
    yield cost(f"{SHARDS} shards in turn", Timing("", sum(laps), BOARDS), Timing("one run", seconds, BOARDS), 1.2)
    yield cost("the slowest shard", Timing("", max(laps), 1), Timing("the mean", statistics.mean(laps), 1), 1.2)


def measure_endurance(shop: Workshop) -> Iterator[Figure]:
    cases = 10 * BOARDS
    # Drawn uniformly, half of the boards are unsolvable and take no time.
    arguments = ["stress", "1525", str(IDA_STAR), f"--cases={cases}", "--generator-arg=uniform", "-j2", "--json"]
    yield footprint(f"stress, {cases:,} cases", run_watched(shop.hardcase(arguments, passed(cases)))[1], under_mib=64)
