"""What `harden` makes of one sample, a validator and a right solution, beside as many random tests."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from figures import Figure
from race import BenchError, Command
from workshop import ROOT, Workshop, testlib

PROBLEMS = ROOT / "benches" / "weak"
WRONG_SOLUTIONS = range(1, 8)
CONFIG = 'solver = "solution.cpp"\nvalidator = "validator.cpp"\n[limits]\ntime = "1s"\n'


def run(shop: Workshop, arguments: Command) -> Any:
    ours = shop.hardcase([*arguments, "--json", f"--include={testlib()}"], bool)
    done = subprocess.run(ours.command, cwd=shop.scratch, env=ours.environment, capture_output=True, check=False)
    if done.returncode > 1:
        raise BenchError(f"hardcase {arguments[0]} failed: {done.stderr.decode()}")
    return json.loads(done.stdout)


def weak_copy(shop: Workshop, problem: Path, name: str) -> Path:
    """The problem without its wrong solutions."""
    folder = shop.write(f"{name}/problem.toml", CONFIG).parent
    shop.write(f"{name}/samples/1.in", (problem / "sample.in").read_text())
    for program in ("solution.cpp", "validator.cpp"):
        shutil.copy(problem / program, folder)
    return folder


def caught(shop: Workshop, folder: Path, problem: Path) -> int:
    verdicts = [run(shop, ["judge", folder, problem / "wrong.cpp", f"-DWRONG={n}"])["verdict"] for n in WRONG_SOLUTIONS]
    if "CE" in verdicts:
        raise BenchError(f"{problem / 'wrong.cpp'} does not compile")
    return sum(verdict != "AC" for verdict in verdicts)


def measure(shop: Workshop) -> Iterator[Figure]:
    totals = [0, 0]
    problems = sorted(PROBLEMS.iterdir())
    for problem in problems:
        hardened, random = (weak_copy(shop, problem, f"{problem.name}-{kind}") for kind in ("hardened", "random"))
        result = run(shop, ["harden", hardened, "--write", "--seed=1", "--time=2min"])
        tests = len(result["added"])
        run(shop, ["gen", random, f"--random={tests}", "--seed=1", "--out", random / "tests"])
        counts = [caught(shop, folder, problem) for folder in (hardened, random)]
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        subject = f"harden {problem.name}: {tests} tests in {result['elapsed_ms'] / 1000:.0f} s"
        ours, theirs = (f"{count}/{len(WRONG_SOLUTIONS)}" for count in counts)
        yield Figure(subject, ours, "as many random tests", theirs, target="<= 25 tests", met=tests <= 25)
    wrong = len(problems) * len(WRONG_SOLUTIONS)
    ours, theirs = (f"{total}/{wrong}" for total in totals)
    yield Figure("wrong solutions caught", ours, "as many random tests", theirs, "", ">= 90%", totals[0] >= 0.9 * wrong)
