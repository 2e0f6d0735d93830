"""The peak memory of `hardcase check`, over all its processes, on right outputs and on huge wrong ones."""

from collections.abc import Iterator

import tours
from figures import Figure, footprint
from processes import total_kib, watch_all
from workshop import Workshop

GIGABYTE = 10**9


def measure(shop: Workshop) -> Iterator[Figure]:
    source, tour = tours.largest(shop)
    text = tour.read_bytes()
    output = shop.scratch / "output"

    def peak(subject: str, verdict: str) -> Figure:
        check = tours.hardcase_check(shop, source, output, verdict)
        check.run()
        # Watching can miss the last moments of a process, so this takes the highest of several runs.
        processes = max((watch_all(check) for _ in range(shop.rounds or 5)), key=total_kib)
        plain_sum = sum(process.peak for process in processes) / 1024
        name = f"check 27526, {subject} ({len(processes)} processes, RSS sum {plain_sum:.1f} MiB)"
        return footprint(name, total_kib(processes), under_mib=16)

    output.write_bytes(text)
    yield peak("3x3", "AC")
    output.write_bytes(text.replace(b"\n", b"\r\n\r\n"))
    yield peak("3x3 with empty lines", "AC")

    # The last cannot be rejected before its end.
    for subject, piece in [("many lines", text), ("one line", b"1" * 2**20), ("blanks", b" " * 2**20)]:
        with output.open("wb") as file:
            while file.tell() < GIGABYTE:
                file.write(piece)
        yield peak(f"1 GB of {subject}", "WA")
