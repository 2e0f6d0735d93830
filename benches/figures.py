"""What a benchmark reports, and the table that shows it."""

from __future__ import annotations

from dataclasses import dataclass

from race import Timing


@dataclass(frozen=True)
class Figure:
    """One row of the table. `met` is None where there is no target."""

    subject: str
    ours: str
    peer: str = ""
    theirs: str = ""
    ratio: str = ""
    target: str = ""
    met: bool | None = None


def speedup(subject: str, ours: Timing, theirs: Timing, at_least: float | None = None) -> Figure:
    ratio = ours.rate / theirs.rate
    target, met = ("", None) if at_least is None else (f">= {at_least:g}x", ratio >= at_least)
    return Figure(subject, str(ours), theirs.name, str(theirs), f"{ratio:.{1 if ratio >= 2 else 2}f}x", target, met)


def cost(subject: str, ours: Timing, theirs: Timing, at_most: float) -> Figure:
    """How many times as long as the other each item takes."""
    ratio = theirs.rate / ours.rate
    target = f"<= {at_most:g}x the time"
    return Figure(subject, str(ours), theirs.name, str(theirs), f"{ratio:.2f}x", target, ratio <= at_most)


def footprint(subject: str, kib: int, under_mib: int) -> Figure:
    return Figure(subject, f"{kib / 1024:.1f} MiB", target=f"< {under_mib} MiB", met=kib < under_mib * 1024)


def render(figures: list[Figure]) -> str:
    outcomes = {True: "met", False: "MISSED", None: ""}
    rows = [("benchmark", "hardcase", "against", "peer", "ratio", "target", "")]
    rows += [(f.subject, f.ours, f.peer, f.theirs, f.ratio, f.target, outcomes[f.met]) for f in figures]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
