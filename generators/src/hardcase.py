"""The hardcase generator kit: one function of bounded choices is a random, exhaustive and shrinking generator.

    import hardcase

    @hardcase.generator
    def case(c):
        n = c.integer(1, 6)
        print(n)
        print(*c.integers(n, -3, 3))

Alone, such a script takes `ARGS... SEED` and prints one input. A seed gives the same bytes as in the Rust crate
hardcase-generators, which documents each method, and in the C++ header.
"""

from __future__ import annotations

import atexit
import io
import os
import sys
from array import array
from collections.abc import Callable, Iterable, Iterator, MutableSequence, Sequence
from itertools import chain, islice
from typing import BinaryIO, TypeVar

__all__ = ["Choices", "generator"]

_T = TypeVar("_T")
_WORD = (1 << 64) - 1
_HALF = (1 << 32) - 1
_ATTEMPTS = 100_000
_CAPPED_CHOICES = 1000
_DRAW, _REPLAY, _WALK = 1, 2, 3
_MADE, _DISCARDED, _TOO_MANY_CHOICES = 1, 2, 3
_WALK_BYTES = 1 << 20


def _halves(seed: int) -> Iterator[int]:
    """xoshiro256++, seeded through SplitMix64, as 32-bit halves of its words, low first."""

    def batches(a: int, b: int, c: int, d: int) -> Iterator[array[int]]:
        size = 4
        while True:
            words = []
            for _ in range(size):
                # Multiplying by 2^64 + 1 lays two copies side by side, so that a shift is a rotation.
                words.append(((((a + d) & _WORD) * 0x10000000000000001 >> 41) + a) & _WORD)
                c ^= a
                d ^= b
                a, b, c, d = a ^ d, b ^ c, c ^ ((b << 17) & _WORD), (d * 0x10000000000000001 >> 19) & _WORD
            yield array("I", array("Q", words).tobytes())
            size = min(2 * size, 1024)

    state = []
    for _ in range(4):
        seed = (seed + 0x9E3779B97F4A7C15) & _WORD
        mixed = ((seed ^ (seed >> 30)) * 0xBF58476D1CE4E5B9) & _WORD
        mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & _WORD
        state.append(mixed ^ (mixed >> 31))
    return chain.from_iterable(batches(*state))


def _up_to(halves: Iterator[int], most: int) -> int:
    bits = 32 if most <= _HALF else 64
    while True:
        product = (next(halves) if bits == 32 else next(halves) | next(halves) << 32) * (most + 1)
        if product % (1 << bits) >= (1 << bits) % (most + 1):
            return product >> bits


def _value_at(rank: int, low: int, high: int) -> int:
    if low >= 0:
        return low + rank
    if high <= 0:
        return high - rank
    paired = min(-low, high)
    if rank <= 2 * paired:
        return (rank + 1) // 2 if rank % 2 else -(rank // 2)
    return rank - paired if high > paired else paired - rank


def _rank_of(value: int, low: int, high: int) -> int:
    if low >= 0 or high <= 0:
        return value - low if low >= 0 else high - value
    paired = min(-low, high)
    return 2 * abs(value) - (value > 0) if abs(value) <= paired else abs(value) + paired


def _pairs(n: int) -> int:
    return n * (n - 1) // 2


def _edges_at(places: list[int]) -> list[tuple[int, int]]:
    edges, high = [], 2
    for place in places:
        while _pairs(high) <= place:
            high += 1
        edges.append((place - _pairs(high - 1) + 1, high))
    return edges


def _is_connected(n: int, edges: list[tuple[int, int]]) -> bool:
    leader = list(range(n + 1))

    def find(vertex: int) -> int:
        while leader[vertex] != vertex:
            leader[vertex] = leader[leader[vertex]]
            vertex = leader[vertex]
        return vertex

    for u, v in edges:
        leader[find(u)] = find(v)
    return len({find(vertex) for vertex in range(1, n + 1)}) == 1


class _Abandoned(BaseException):
    """Ends a case early. It is no Exception, so that a generator's own handlers let it pass."""


class Choices:
    """Answers a generator's questions. Bounds are included, and vertices are counted from 1."""

    def __init__(self, args: list[str]) -> None:
        self.args = args
        """The generator's arguments, without the seed."""
        self._halves: Iterator[int] | None = None
        self._is_random = False
        self._cap = self._capped = self._limit = 0
        self._given: Sequence[int] = ()
        self._record: list[int] | None = None  # each choice's rank, then its highest rank
        self._plain: Iterator[int] | None = None  # the stream, while choices are random, uncapped and unrecorded

    def integer(self, low: int, high: int) -> int:
        """An integer from low to high. It shrinks toward the value nearest 0."""
        count = high - low + 1
        if self._plain and type(count) is int and 0 < count <= _HALF:
            product = next(self._plain) * count
            while product & _HALF < count and product & _HALF < (1 << 32) % count:
                product = next(self._plain) * count
            return low + (product >> 32)
        if not (isinstance(count, int) and 0 < count <= 1 << 64):
            raise ValueError(f"integer({low}, {high}): the bounds must be ints under 2^64 apart, the lower first")
        if self._is_random and self._halves:
            if self._capped:
                self._capped -= 1
                rank = _up_to(self._halves, min(count - 1, self._cap))
                self._choose_path()
            else:
                rank = _rank_of(low + _up_to(self._halves, count - 1), low, high)
        else:
            taken = len(self._record or ()) // 2
            if taken >= self._limit:
                raise _Abandoned(_TOO_MANY_CHOICES)
            if taken < len(self._given):
                rank = min(self._given[taken], count - 1)
            else:
                rank = _up_to(self._halves, count - 1) if self._halves else 0
        if self._record is not None:
            self._record += (rank, count - 1)
        return _value_at(rank, low, high)

    def require(self, condition: object) -> None:
        """Discards this case unless the condition holds."""
        if not condition:
            raise _Abandoned(_DISCARDED)

    def line(self, items: Iterable[object]) -> None:
        """Prints the items on one line, with a space between them."""
        print(" ".join(map(str, items)))

    def integers(self, count: int, low: int, high: int) -> list[int]:
        """A list of integers from low to high."""
        values: list[int] = []
        span = high - low + 1
        while len(values) < count:
            if self._plain and type(span) is int and 0 < span <= _HALF:
                least = (1 << 32) % span
                products = (half * span for half in islice(self._plain, count - len(values)))
                values += [low + (product >> 32) for product in products if product & _HALF >= least]
            else:
                values.append(self.integer(low, high))
        return values

    def pick(self, items: Sequence[_T]) -> _T:
        """One of the items. It shrinks toward the first."""
        return items[self.integer(0, len(items) - 1)]

    def shuffle(self, items: MutableSequence[_T]) -> None:
        """Puts the items in any order. It shrinks toward the order that they had."""
        for index in range(len(items) - 1):
            other = index + self.integer(0, len(items) - 1 - index)
            items[index], items[other] = items[other], items[index]

    def permutation(self, n: int) -> list[int]:
        """The numbers 1 to n in any order."""
        items = list(range(1, n + 1))
        self.shuffle(items)
        return items

    def distinct(self, count: int, low: int, high: int) -> list[int]:
        """Different integers from low to high, in any order."""
        if count > max(high - low + 1, 0):
            raise ValueError(f"distinct({count}, {low}, {high}): the range has too few values")
        moved: dict[int, int] = {}
        values = []
        for index in range(count):
            other = index + self.integer(0, high - low - index)
            values.append(low + moved.get(other, other))
            moved[other] = moved.get(index, index)
        return values

    def subset(self, count: int, low: int, high: int) -> list[int]:
        """Different integers from low to high, ascending."""
        if count > max(high - low + 1, 0):
            raise ValueError(f"subset({count}, {low}, {high}): the range has too few values")
        offsets = self._ascending(count, high - low, lambda: self.distinct(count, 0, high - low))
        return [low + offset for offset in offsets]

    def string(self, length: int, alphabet: str) -> str:
        """Characters from the alphabet. They shrink toward its first."""
        return "".join([alphabet[index] for index in self.integers(length, 0, len(alphabet) - 1)])

    def tree(self, n: int) -> list[tuple[int, int]]:
        """The edges of a tree, drawn uniformly."""
        if n < 1:
            raise ValueError(f"tree({n}): a tree needs a vertex")
        parents = [*self.integers(n - 2, 1, n), n] if n > 1 else []
        children = [0] * (n + 1)
        for parent in parents:
            children[parent] += 1
        edges, scanned, leaf = [], 0, 0
        for parent in parents:
            if not leaf:
                leaf = scanned = children.index(0, scanned + 1)
            edges.append((min(leaf, parent), max(leaf, parent)))
            children[parent] -= 1
            leaf = parent if children[parent] == 0 and parent < scanned else 0
        return edges

    def graph(self, n: int, m: int) -> list[tuple[int, int]]:
        """The m edges of a graph with no loops or double edges, drawn uniformly."""
        if m > _pairs(n):
            raise ValueError(f"graph({n}, {m}): too many edges")
        return _edges_at(self.subset(m, 0, _pairs(n) - 1))

    def connected_graph(self, n: int, m: int) -> list[tuple[int, int]]:
        """Like graph, but connected."""
        if not (n >= 1 and n - 1 <= m <= _pairs(n)):
            raise ValueError(f"connected_graph({n}, {m}): no such graph exists")

        def sample() -> list[int]:
            taken, passed = sorted(_pairs(v - 1) + u - 1 for u, v in self.tree(n)), 0
            for free in self.subset(m - (n - 1), 0, _pairs(n) - n):
                while passed < n - 1 and taken[passed] <= free + passed:
                    passed += 1
                taken.append(free + passed)
            return taken

        edges = _edges_at(self._ascending(m, _pairs(n) - 1, sample))
        self.require(self._is_random or _is_connected(n, edges))
        return edges

    def _ascending(self, count: int, last: int, sample: Callable[[], list[int]]) -> list[int]:
        """Numbers whose choices are the gaps between them. A random case samples them, and records those gaps."""
        previous = -1
        if not self._is_random:
            values = []
            for index in range(count):
                previous += 1 + self.integer(0, last - (count - index) - previous)
                values.append(previous)
            return values
        record, self._record = self._record, None
        self._choose_path()
        values = sorted(sample())
        self._record = record
        if record is not None:
            for index, value in enumerate(values):
                record += (value - previous - 1, last - (count - index) - previous)
                previous = value
        self._choose_path()
        return values

    def _choose_path(self) -> None:
        self._plain = self._halves if self._is_random and not self._capped and self._record is None else None


class _Driver:
    """Runs the generator's function, and collects what it prints."""

    def __init__(self, case: Callable[[Choices], object], args: list[str], printed: int | None) -> None:
        self.case = case
        self.choices = Choices(args)
        self.printed = printed  # standard output, where that is a file that can be read back
        self.buffer = io.BytesIO()
        self.text = sys.stdout = io.TextIOWrapper(self.buffer, encoding="utf-8", newline="\n")

    def run(self, recording: bool) -> tuple[int, bytes]:
        self.choices._record = [] if recording else None
        self.choices._choose_path()
        ending = _MADE
        try:
            self.case(self.choices)
        except _Abandoned as abandoned:
            ending = abandoned.args[0]
        self.text.flush()
        text = self.buffer.getvalue()
        self.buffer.seek(0)
        self.buffer.truncate()
        # What went round sys.stdout, as through a `write` that was bound earlier, comes first.
        if sys.__stdout__ and self.printed is not None:
            sys.__stdout__.flush()
            if size := os.fstat(self.printed).st_size:
                text = os.pread(self.printed, size, 0) + text
                os.ftruncate(self.printed, 0)
        return ending, text

    def draw(self, seed: int, cap: int, recording: bool) -> bytes:
        c = self.choices
        c._halves, c._is_random, c._cap, c._capped = _halves(seed), True, cap, _CAPPED_CHOICES if cap else 0
        for _ in range(_ATTEMPTS):
            ending, text = self.run(recording)
            if ending == _MADE:
                return text
        raise RuntimeError(f"`require` discarded {_ATTEMPTS} random cases in a row")

    def replay(self, given: Sequence[int], fill: int, limit: int) -> tuple[int, bytes]:
        c = self.choices
        c._halves, c._is_random, c._given, c._limit = _halves(fill) if fill else None, False, given, limit
        return self.run(True)


class _Server:
    """The resident side of hardcase's protocol."""

    def __init__(self, driver: _Driver, requests: BinaryIO, replies: BinaryIO) -> None:
        self.driver, self.requests, self.replies = driver, requests, replies

    def read(self, count: int) -> array[int]:
        return array("Q", self.requests.read(8 * count))

    def send(self, *numbers: int, then: bytes = b"") -> None:
        self.replies.write(array("Q", numbers).tobytes() + then)

    def send_case(self, ending: int, text: bytes) -> int:
        record = self.driver.choices._record or []
        self.send(ending, len(record), *record, len(text), then=text)
        return len(text) + 8 * len(record)

    def serve(self) -> None:
        greeting = b"hardcase-kit/1 generator\n"
        self.send(len(greeting), then=greeting)
        self.replies.flush()
        while request := self.read(1):
            if request[0] == _DRAW:
                seed, cap, recording = self.read(3)
                self.send_case(_MADE, self.driver.draw(seed, cap, recording == 1))
            elif request[0] == _REPLAY:
                fill, limit, count = self.read(3)
                self.send_case(*self.driver.replay(self.read(count), fill, limit))
            else:
                self.walk()
            self.replies.flush()

    def walk(self) -> None:
        steps, skip, stride, limit, count = self.read(5)
        given, made, sent = list(self.read(count)), 0, 0
        for _ in range(steps):
            ending, text = self.driver.replay(given, 0, limit)
            if ending == _TOO_MANY_CHOICES or (ending == _MADE and skip == 0):
                sent += self.send_case(ending, text)
            if ending == _MADE:
                made, skip = made + 1, (skip or stride) - 1
            record = self.driver.choices._record or []
            while record and record[-2] == record[-1]:
                del record[-2:]
            given = record[::2]
            if given:
                given[-1] += 1
            if not given or sent >= _WALK_BYTES or ending == _TOO_MANY_CHOICES:
                break
        self.send(0, made, int(bool(given)), len(given), *given)


def _main(case: Callable[[Choices], object]) -> int:
    args = sys.argv[1:]
    if "HARDCASE_RESIDENT" in os.environ:
        with open(3, "rb", closefd=False) as requests, open(3, "wb") as replies:
            _Server(_Driver(case, args, 1), requests, replies).serve()
        return 0
    if not args or not args[-1].isdecimal() or int(args[-1]) > _WORD:
        print("usage: [ARGS...] SEED, where SEED is an unsigned integer", file=sys.stderr)
        return 2
    stdout = sys.stdout
    text = _Driver(case, args[:-1], None).draw(int(args[-1]), 0, False)
    stdout.flush()
    stdout.buffer.write(text)
    stdout.flush()
    return 0


def generator(case: Callable[[Choices], _T]) -> Callable[[Choices], _T]:
    """Makes a function the script's generator. It is run when the script ends, so it may use what is defined later."""

    @atexit.register
    def run() -> None:
        status = 1
        try:
            # An uncaught exception has already been printed.
            if not hasattr(sys, "last_value"):
                status = _main(case)
        except BaseException:
            sys.excepthook(*sys.exc_info())
        sys.stderr.flush()
        os._exit(status)

    return case
