"""The memory of a command together with every process that it starts."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from race import Contestant


@dataclass(frozen=True)
class Usage:
    """One process: its parent, the executable that it runs, its peak resident KiB, and the part mapped from files."""

    parent: str
    program: object
    peak: int
    mapped: int


def watch_all(contestant: Contestant) -> list[Usage]:
    """Of the processes of one run that were alive together, those that took the most memory.

    Each counts as last seen in /proc, for until its exec a child is its parent.

    `wait4` would not do: it gives only the largest process, and carries this script's memory into the child's.
    """
    family: dict[str, Usage | None] = {}
    seen = set(os.listdir("/proc"))
    gatherings: set[frozenset[str]] = set()

    def watch(process: subprocess.Popen[bytes]) -> None:
        family[str(process.pid)] = None
        while process.poll() is None:
            for pid in sorted(filter(str.isdigit, set(os.listdir("/proc")) - seen), key=int):
                seen.add(pid)
                if (found := usage(pid)) and found.parent in family:
                    family[pid] = found
            alive = {pid: found for pid in family if (found := usage(pid))}
            family.update(alive)
            gatherings.add(frozenset(alive))

    contestant.run(watch)
    return max(([found for pid in pids if (found := family[pid])] for pids in gatherings), key=total_kib)


def total_kib(processes: list[Usage]) -> int:
    """The sum of the peaks, but processes of one executable share its pages, so only the largest mapping counts."""
    largest = {process.program: process.mapped for process in sorted(processes, key=lambda process: process.mapped)}
    return sum(process.peak - process.mapped for process in processes) + sum(largest.values())


def usage(pid: str) -> Usage | None:
    try:
        lines = Path("/proc", pid, "status").read_text(errors="replace").splitlines()
        fields = {words[0]: words[1] for words in map(str.split, lines) if len(words) > 1}
        program: object
        try:
            file = Path("/proc", pid, "exe").stat()
            program = (file.st_dev, file.st_ino)
        except PermissionError:
            # An isolated process may hide its executable. It is then taken to share nothing.
            program = pid
        return Usage(fields["PPid:"], program, int(fields["VmHWM:"]), int(fields["RssFile:"]))
    except (OSError, KeyError):
        return None
