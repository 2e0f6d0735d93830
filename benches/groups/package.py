"""Running the accepted solution of one ICPC package on its 500 tests."""

import json
import os
import shutil
from collections.abc import Iterator

from figures import Figure, speedup
from race import Contestant
from workshop import HOME, Workshop, peer_source, pip

TESTS = 500
PEERS = {"verifyproblem": "problemtools==1.20260907", "bt": "bapctools==2026.10.0"}
CONFIG = "name: Sum\nuuid: 5f0c1f0e-8a34-4d0b-9a53-0c7f6b1d2e44\nlicense: public domain\n"


def measure(shop: Workshop) -> Iterator[Figure]:
    for program, package in PEERS.items():
        if not (HOME / "venv/bin" / program).exists():
            pip("install", package)
    # BAPCtools reads only the newer format, and problemtools only the older, so the package has a copy for each.
    for name, version, statement in [
        ("sum", "", "problem_statement"),
        ("newer", "problem_format_version: 2025-09\nlimits:\n  time_limit: 1\n", "statement"),
    ]:
        shop.write(f"{name}/problem.yaml", version + CONFIG)
        shop.write(f"{name}/{statement}/problem.en.tex", "\\problemname{Sum}\n")
        shop.write(f"{name}/submissions/accepted/sum.cpp", peer_source("sum").read_text())
        shop.write(f"{name}/input_validators/any.c", "int main(void) { return 42; }\n")
        for number in range(TESTS):
            shop.write(f"{name}/data/secret/{number:03}.in", f"{number} {number * number}\n")
            shop.write(f"{name}/data/secret/{number:03}.ans", f"{number + number * number}\n")
    folder, tools = shop.scratch / "sum", HOME / "venv/bin"

    def is_right(printed: str) -> bool:
        result = json.loads(printed[printed.index("{") :])
        return [test["verdict"] for test in result["tests"]] == ["AC"] * TESTS and result["isolation"] != "none"

    # BAPCtools keeps its builds under the temporary folder, where they stay warm between runs.
    (shop.scratch / "tmp").mkdir()
    environment = {**os.environ, "TMPDIR": str(shop.scratch / "tmp")}
    bt = [shutil.which("env") or "env", "-C", str(shop.scratch / "newer"), str(tools / "bt"), "run", "-j2", "-G", "-B"]
    verifyproblem = [str(tools / "verifyproblem"), str(folder), "-p", "submissions", "-j", "2"]
    contestants = [
        shop.hardcase(["judge", folder, folder / "submissions", "-j2", "--json"], is_right, items=TESTS),
        Contestant("verifyproblem -p submissions", verifyproblem, lambda log: " 0 errors" in log, items=TESTS),
        Contestant("bt run", bt, lambda log: "ACCEPTED" in log or " AC " in log, items=TESTS, environment=environment),
    ]
    ours, *peers = shop.race(contestants, rounds=3)
    faster, slower = sorted(peers, key=lambda timing: -timing.rate)
    yield speedup(f"a package of {TESTS} tests", ours, faster, at_least=10)
    yield speedup(f"a package of {TESTS} tests", ours, slower)
