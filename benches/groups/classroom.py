"""A class on five problems of 20 tests, against a shell loop on two cores that compiles and compares."""

import random
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from figures import Figure, speedup
from processes import usage
from race import Contestant, Timing
from workshop import Workshop

PROBLEMS = "ABCDE"
TESTS = 20
CONTESTANTS = 100

CPP = """#include <bits/stdc++.h>
using namespace std;
int main() {{ // {name}
    int n; cin >> n; vector<long long> a(n);
    for (auto &x : a) cin >> x;
    sort(a.begin(), a.end());
    cout << a[n / 2] + {offset} << "\\n";
}}
"""
PYTHON = "# {name}\nn = int(input())\nprint(sorted(map(int, input().split()))[n // 2] + {offset})\n"

#: It stops at the first test that fails, as hardcase does.
LOOP = """judge() {
    problem=$(basename "${1%.*}"); run="$PYTHON $1"
    case $1 in *.cpp) run=$1.exe; g++ -std=gnu++17 -O2 "$1" -o "$run" || return ;; esac
    for test in "$WEEK/$problem"/tests/*.in; do
        $run <"$test" | cmp -s - "${test%.in}.ans" || { echo WA; return; }
    done
    echo AC
}
export WEEK=$1 PYTHON=$3; export -f judge
find "$2" -name '*.cpp' -o -name '*.py' | xargs -P 2 -n 1 bash -c 'judge "$0"'
"""


def write_week(shop: Workshop) -> Path:
    draw = random.Random(1)
    for offset, problem in enumerate(PROBLEMS):
        shop.write(f"week/{problem}/problem.toml", "")
        for test in range(TESTS):
            numbers = [draw.randrange(10**9) for _ in range(1 + 50 * test)]
            shop.write(f"week/{problem}/tests/{test}.in", f"{len(numbers)}\n{' '.join(map(str, numbers))}\n")
            shop.write(f"week/{problem}/tests/{test}.ans", f"{sorted(numbers)[len(numbers) // 2] + offset}\n")
    return shop.scratch / "week"


def write_class(shop: Workshop, folder: str, contestants: int, kinds: int, python: bool = True) -> Path:
    """Half write Python, or none, and the rest C++. One in five is wrong. There are `kinds` sources a problem."""
    for number in range(contestants):
        template, extension = (PYTHON, "py") if python and number % 2 == 0 else (CPP, "cpp")
        for offset, problem in enumerate(PROBLEMS):
            text = template.format(name=number % kinds, offset=offset + (number % 5 == 0))
            shop.write(f"{folder}/s{number}/{problem}.{extension}", text)
    return shop.scratch / folder


def judging(shop: Workshop, week: Path, folder: Path, contestants: int) -> Contestant:
    count = contestants * len(PROBLEMS)
    reports: list[str | Path] = ["--csv", shop.scratch / "g.csv", "--html", shop.scratch / "r.html"]
    reports += ["--feedback", shop.scratch / "back"]
    summary = f"{count * 4 // 5:,} AC, {count // 5:,} WA"
    return shop.hardcase(["judge", week, folder, "-j2", *reports], lambda log: summary in log, 1)


def measure(shop: Workshop) -> Iterator[Figure]:
    """Every source is different, and each run of hardcase begins with an empty cache."""
    week, folder = write_week(shop), write_class(shop, "class", CONTESTANTS, CONTESTANTS)
    cache = shop.scratch / "cache"
    ours = judging(shop, week, folder, CONTESTANTS)
    environment = {**(ours.environment or {}), "HARDCASE_CACHE": str(cache)}
    ours = replace(ours, environment=environment, prepare=lambda: shutil.rmtree(cache, ignore_errors=True))
    accepted = CONTESTANTS * len(PROBLEMS) * 4 // 5
    command: list[str | Path] = ["bash", "-c", LOOP, "loop", week, folder, sys.executable]
    loop = Contestant("a shell loop on two cores", command, lambda log: log.count("AC") == accepted)
    own, theirs = (Timing(one.name, one.run(), 1) for one in [ours, loop])
    yield speedup(f"{CONTESTANTS} contestants, 5 problems", own, theirs, at_least=2)


def measure_memory(shop: Workshop) -> Iterator[Figure]:
    """hardcase's own process. The sources repeat and start quickly, so that the larger class takes no hour."""
    week = write_week(shop)
    peaks = []
    for contestants in [CONTESTANTS, 10 * CONTESTANTS]:
        folder = write_class(shop, f"class{contestants}", contestants, 5, python=False)
        run = judging(shop, week, folder, contestants)
        peaks.append(own_peak_kib(run) / 1024)
    small, large = peaks
    subject = "memory at ten times the class"
    yield Figure(
        subject,
        f"{large:.1f} MiB",
        "one class",
        f"{small:.1f} MiB",
        f"{large / small:.2f}x",
        "<= 1.5x",
        large <= 1.5 * small,
    )


def own_peak_kib(contestant: Contestant) -> int:
    peaks = [0]

    def watch(process: subprocess.Popen[bytes]) -> None:
        while process.poll() is None:
            if found := usage(str(process.pid)):
                peaks[0] = found.peak
            time.sleep(0.02)

    contestant.run(watch)
    return peaks[0]
