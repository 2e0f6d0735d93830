"""The peak memory of each command, over all its processes, on one test of 60 MB and on one of 600 MB."""

import dataclasses
import os
import shutil
from collections.abc import Iterator

from figures import Figure, footprint
from processes import total_kib, watch_all
from race import BenchError, Command
from workshop import Workshop

LINE_BYTES = 16
CONFIG = """solver = "copy.c"
validator = "validator.c"
generator = "generator.c"

[limits]
time = "60s"
output = "1GiB"

[[tests]]
name = "large"
args = ["{lines}"]
"""
GENERATOR = r"""#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    for (long i = 0, n = atol(argv[1]); i < n; i++)
        printf("%ld %ld\n", 1000000 + i % 9000000, 1000000 + i * i % 8999993);
}"""
VALIDATOR = r"""#include <stdio.h>
int main(void) {
    long at = 0;
    for (int c; (c = getchar_unlocked()) != EOF; at++)
        if (at % 8 < 7 ? c < '0' || c > '9' : c != (at % 16 == 7 ? ' ' : '\n')) return 1;
    return at == 0 || at % 16;
}"""


def copier(last_statement: str) -> str:
    return f"""#include <stdio.h>
int main(void) {{
    static char block[1 << 16];
    for (size_t n; (n = fread(block, 1, sizeof block, stdin));) fwrite(block, 1, n, stdout);
    {last_statement}
}}"""


def measure(shop: Workshop) -> Iterator[Figure]:
    for megabytes in (60, 600):
        yield from measure_size(shop, megabytes)
        shutil.rmtree(shop.scratch / str(megabytes))


def measure_size(shop: Workshop, megabytes: int) -> Iterator[Figure]:
    folder = shop.scratch / str(megabytes)
    problem = folder / "problem"
    cache = folder / "cache"
    archive = folder / "package.zip"
    shop.write(f"{megabytes}/problem/problem.toml", CONFIG.format(lines=megabytes * 10**6 // LINE_BYTES))
    shop.write(f"{megabytes}/problem/generator.c", GENERATOR)
    shop.write(f"{megabytes}/problem/validator.c", VALIDATOR)
    shop.write(f"{megabytes}/problem/copy.c", copier(""))
    # The blank line keeps the checker from finding the two files equal byte for byte.
    right = shop.write(f"{megabytes}/problem/solutions/accepted/blank.c", copier('puts("");'))
    wrong = shop.write(f"{megabytes}/wrong.c", copier('puts("0");'))

    def peak(subject: str, arguments: Command, expected: str, exit_code: int = 0) -> Figure:
        run = shop.hardcase([*arguments, "--json"], lambda printed: expected in printed, exit_code)
        run = dataclasses.replace(run, environment={**os.environ, "HARDCASE_CACHE": str(cache)})
        return footprint(f"{subject}, {megabytes} MB", total_kib(watch_all(run)), under_mib=64)

    # Compilers take more memory than any of this, so everything is built first.
    peak("building", ["judge", problem, right, wrong], '"WA"', exit_code=1)
    shutil.rmtree(cache / "v1" / "texts")
    yield peak("gen", ["gen", problem, "--out", folder / "tests"], '"tests":1')
    if (folder / "tests" / "large-01.ans").stat().st_size != megabytes * 10**6:
        raise BenchError("gen wrote a test of another size")
    shutil.rmtree(folder / "tests")
    yield peak("judge, accepted", ["judge", problem, right], '"AC"')
    yield peak("judge, wrong at the end", ["judge", problem, wrong], '"WA"', exit_code=1)
    yield peak("verify", ["verify", problem, "--update"], "tests-locked")
    yield peak("export", ["export", problem, "--out", archive], '"tests":1')
    yield peak("unpack and judge", ["judge", archive, right], '"AC"')
