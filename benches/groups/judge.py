"""`hardcase judge` on 2,000 tiny tests, with isolation on. The peers are given the program already built."""

import json
import shutil
from collections.abc import Callable, Iterator

from figures import Figure, speedup
from loops import start_loop
from race import BenchError, Command, Contestant
from workshop import Workshop, oj, peer, peer_source

TESTS = 2000
TASK_MAKER_TESTS = 300


def measure(shop: Workshop) -> Iterator[Figure]:
    bwrap = shutil.which("bwrap")
    if bwrap is None:
        raise BenchError("bwrap is missing: install the package bubblewrap")
    ours, tests = tiny_tests(shop)
    folder, program = shop.scratch / "tests", peer("sum")
    isolated: Command = [bwrap, "--unshare-all", "--die-with-parent", "--ro-bind", program, "/main", "/main"]

    contestants = [
        ours,
        oj(["test", "-c", program, "-d", folder, "-j", "2"], lambda log: f"test success: {TESTS} cases" in log, TESTS),
        start_loop(shop, "bwrap --unshare-all", isolated, tests),
        start_loop(shop, "bare process start", [program], tests),
    ]
    if task_maker := shutil.which("task-maker-rust"):
        contestants.append(with_task_maker(shop, task_maker, tests[:TASK_MAKER_TESTS]))
    timing, of_oj, of_bwrap, of_bare, *of_others = shop.race(contestants, rounds=5)
    subject = f"judge, {TESTS:,} tests"
    yield speedup(subject, timing, of_oj, at_least=15)
    yield speedup(subject, timing, of_bwrap)
    yield speedup(subject, timing, of_bare, at_least=0.95)
    yield from (speedup(subject, timing, other) for other in of_others)


def with_task_maker(shop: Workshop, program: str, tests: list[tuple[str, str]]) -> Contestant:
    """Its cache keeps the build, and no result."""
    shop.write("task/task.yaml", 'name: sum\ntitle: Sum\ntime_limit: 2\nmemory_limit: 256\ninfile: ""\noutfile: ""\n')
    shop.write("task/sol/sum.cpp", peer_source("sum").read_text())
    for number, (text, answer) in enumerate(tests):
        shop.write(f"task/input/input{number}.txt", text)
        shop.write(f"task/output/output{number}.txt", answer)

    def is_right(printed: str) -> bool:
        events = [json.loads(line) for line in printed.splitlines() if line.startswith('{"IOITestcaseScore"')]
        return [event["IOITestcaseScore"]["score"] for event in events] == [1] * len(tests)

    places = [f"--task-dir={shop.scratch / 'task'}", f"--store-dir={shop.scratch / 'store'}"]
    options = ["--ui=json", "--num-cores=2", "--no-cache=evaluation,checking", "--no-statement", "--dry-run"]
    return Contestant("task-maker-rust", [program, *places, *options], is_right, items=len(tests))


def tiny_tests(shop: Workshop) -> tuple[Contestant, list[tuple[str, str]]]:
    tests = [(f"{number} {number * number}\n", f"{number + number * number}\n") for number in range(TESTS)]
    for number, (text, answer) in enumerate(tests):
        shop.write(f"tests/{number}.in", text)
        shop.write(f"tests/{number}.out", answer)
    arguments: Command = ["judge", shop.scratch / "tests", peer_source("sum"), "-j", "2", "--json"]
    return shop.hardcase(arguments, passed_isolated(TESTS), items=TESTS), tests


def passed_isolated(tests: int) -> Callable[[str], bool]:
    def is_right(printed: str) -> bool:
        result = json.loads(printed[printed.index("{") :])
        return [test["verdict"] for test in result["tests"]] == ["AC"] * tests and result["isolation"] != "none"

    return is_right
