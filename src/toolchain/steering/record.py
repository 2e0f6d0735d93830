"""Runs a generator with the calls of `random` as choices, which hardcase can record and steer.

A request comes on standard input, and a trace is added to standard output at the end; docs/internals.md has the
protocol. A recorded run returns what the real library returns, so a seed's bytes stay what they are.
"""

from __future__ import annotations

import atexit
import os
import random
import sys
import time
import types

# Importing `typing` would slow every start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, MutableSequence, Sequence
    from typing import Any

SCRIPT = "{source}"
MADE, UNFINISHED = 1, 3
BOUNDED, RAW, REAL = 0, 1, 2
WORD = 1 << 64
FRACTIONS = 1 << 53

request = memoryview(b"".join(iter(lambda: os.read(0, 1 << 16), b""))).cast("Q")
is_replay, fill, small, max_choices, _, clock_shift, rank_count = request[:7]
ranks = request[7 : 7 + rank_count]
output = os.dup(1)
# Each choice's rank, its highest rank, and its kind and site.
trace: list[int] = []
# While this is set, the real library is at work, and its own draws are no choices.
is_muted = False
filler = random.Random(fill).getrandbits if fill else None
real: Any = types.SimpleNamespace(**vars(random.Random))
real_fraction = random.Random.random
real_bits = random.Random.getrandbits


def send_trace(ending: int = MADE) -> None:
    import struct

    for stream in (sys.stdout, sys.__stdout__):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()
    numbers = [ending, 0, len(trace) // 3, len(trace), 0, 0, *trace]
    left = memoryview(b"\0hctrace" + struct.pack(f"{len(numbers)}Q", *numbers))
    while left:
        left = left[os.write(output, left) :]


def site() -> int:
    """Names the two innermost calls that led to the method which asks."""
    frame = sys._getframe(2)
    outer = frame.f_back
    return (
        frame.f_code.co_firstlineno * 1_000_003 + frame.f_lasti * 4099 + (outer.f_lasti if outer else 0)
    ) & 0xFFFFFFFF


def choose(most: int, rank: int, place: int, kind: int = BOUNDED) -> int:
    """A rank up to `most`. `rank` is the real library's, in a recorded run."""
    if most >= WORD:
        high = choose(0 if small else most // WORD, rank // WORD, place, RAW)
        return min(most, high * WORD + choose(WORD - 1, rank % WORD, place, RAW))
    if is_replay:
        taken = len(trace) // 3
        if taken >= max_choices:
            send_trace(UNFINISHED)
            os._exit(0)
        allowed = min(most, small - 1) if small and kind != REAL else most
        if taken < rank_count:
            rank = min(ranks[taken], allowed)
        elif filler:
            rank = filler(64) * (allowed + 1) >> 64
        else:
            rank = 0
    trace.extend((rank, most, kind << 32 | place))
    return rank


def drawn(method: Callable[..., Any], *args: object, **options: object) -> Any:
    """What the real library gives."""
    global is_muted
    was_muted, is_muted = is_muted, True
    try:
        return method(*args, **options)
    finally:
        is_muted = was_muted


def integer(rng: Any, low: int, high: int, place: int) -> int:
    value = low if is_replay else low + drawn(rng._randbelow, high - low + 1)
    if low >= 0:
        return low + choose(high - low, value - low, place)
    if high <= 0:
        return high - choose(high - low, high - value, place)
    # Ranks go 0, 1, -1, 2, -2 for as long as the range has both signs.
    paired = min(-low, high)
    size = abs(value)
    rank = choose(high - low, 2 * size - (value > 0) if size <= paired else size + paired, place)
    if rank <= 2 * paired:
        return (rank + 1) // 2 if rank % 2 else -(rank // 2)
    return rank - paired if high > paired else paired - rank


def arrange(size: int, count: int, wanted: Sequence[int], place: int) -> list[int]:
    """Picks different numbers below `size` by the first steps of a shuffle, in which rank 0 moves nothing."""
    number_at: dict[int, int] = {}
    place_of: dict[int, int] = {}
    picked = []
    for index in range(count):
        offset = 0 if is_replay else place_of.get(wanted[index], wanted[index]) - index
        other = index + (choose(size - index - 1, offset, place) if index + 1 < size else 0)
        picked.append(number_at.get(other, other))
        displaced = number_at[other] = number_at.get(index, index)
        place_of[displaced] = other
    return picked


class Steered:
    """The methods that replace those of `random.Random`. Wrong arguments go to the real ones, for their errors."""

    def randint(self: Any, a: Any, b: Any) -> Any:
        if is_muted or not (isinstance(a, int) and isinstance(b, int) and a <= b):
            return real.randint(self, a, b)
        return integer(self, a, b, site())

    def randrange(self: Any, start: Any, stop: Any = None, step: Any = 1) -> Any:
        low, end = (0, start) if stop is None else (start, stop)
        if is_muted:
            return real.randrange(self, start, stop, *([] if step == 1 else [step]))
        if step == 1 and isinstance(low, int) and isinstance(end, int) and low < end:
            return integer(self, low, end - 1, site())
        drawn_value = drawn(real.randrange, self, start, stop, *([] if step == 1 else [step]))
        values = range(int(low), int(end), int(step))
        return values[choose(values.index(values[-1]), values.index(drawn_value), site())]

    def choice(self: Any, seq: Sequence[object]) -> Any:
        if is_muted or not len(seq):
            return real.choice(self, seq)
        return seq[integer(self, 0, len(seq) - 1, site())]

    def shuffle(self: Any, x: MutableSequence[object], *fraction: object) -> None:
        order = list(range(len(x)))
        drawn(real.shuffle, self, order, *fraction)
        items = list(x)
        for index, source in enumerate(order if is_muted else arrange(len(x), len(x), order, site())):
            x[index] = items[source]

    def sample(self: Any, population: Any, k: int, **counts: object) -> Any:
        if is_muted or any(counts.values()) or not hasattr(population, "index"):
            return real.sample(self, population, k, **counts)
        wanted = drawn(real.sample, self, range(len(population)), k)
        return [population[index] for index in arrange(len(population), k, wanted, site())]

    def choices(
        self: Any,
        population: Sequence[object],
        weights: Iterable[float] | None = None,
        *,
        cum_weights: Any = None,
        k: int = 1,
    ) -> Any:
        own = None if weights is None else list(weights)
        possible: Sequence[int] = range(len(population))
        wanted = drawn(real.choices, self, possible, own, cum_weights=cum_weights, k=k)
        if cum_weights is not None:
            own = [total - before for before, total in zip([0, *cum_weights], cum_weights)]  # noqa: B905
        if own is not None:
            possible = [index for index in possible if own[index] > 0]
        place = site()
        return [population[possible[choose(len(possible) - 1, possible.index(index), place)]] for index in wanted]

    def random(self: Any) -> float:
        fraction = real_fraction(self)
        return fraction if is_muted else choose(FRACTIONS - 1, int(fraction * FRACTIONS), site(), REAL) / FRACTIONS

    def getrandbits(self: Any, k: int) -> int:
        bits = real_bits(self, k)
        return bits if is_muted else choose((1 << k) - 1, bits, site())


def steer() -> None:
    shared: Any = vars(random)["_inst"]
    for name, method in vars(Steered).items():
        if isinstance(method, types.FunctionType):
            setattr(random.Random, name, method)
            setattr(random, name, getattr(shared, name))
    if clock_shift:
        # A shifted clock shows whether the time has a part in the output.
        now = time.time
        vars(time)["time"] = lambda: now() + clock_shift


def run_script() -> None:
    path = sys.argv[0] = os.path.join(os.path.dirname(__file__), SCRIPT)
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    main = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(main).update(__file__=path, __cached__=None, __annotations__={})
    exec(code, vars(main))


atexit.register(send_trace)
steer()
run_script()
