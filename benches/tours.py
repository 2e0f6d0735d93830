"""The 3x3 tour of 27526, and the testlib checker that hardcase's is measured against."""

import json
from pathlib import Path

from race import Contestant
from workshop import Workshop, call, example, peer, testlib


def largest(shop: Workshop) -> tuple[Path, Path]:
    """The input and a right output."""
    return shop.write("tour.in", "3 3\n"), shop.write("tour.out", call([example("p27526_solver")], "3 3\n"))


def testlib_checker(source: Path, output: Path, verdict: str = "AC") -> Contestant:
    # testlib insists on an answer file, which this checker does not read.
    return in_testlib_style("testlib", [peer("tour_checker", f"-I{testlib()}"), source, output, source], verdict)


def kit_checker(source: Path, output: Path, verdict: str = "AC") -> Contestant:
    return in_testlib_style("the 27526 checker", [example("p27526_checker"), source, output], verdict)


def in_testlib_style(name: str, command: list[Path], verdict: str) -> Contestant:
    word, exit_code = ("ok", 0) if verdict == "AC" else ("wrong answer", 1)
    return Contestant(name, command, lambda printed: printed.startswith(word), exit_code)


def hardcase_check(shop: Workshop, source: Path, output: Path, verdict: str = "AC") -> Contestant:
    def is_right(printed: str) -> bool:
        return bool(json.loads(printed[printed.index("{") :])["verdict"] == verdict)

    return shop.hardcase(["check", "27526", source, output, "--json"], is_right, int(verdict != "AC"))
