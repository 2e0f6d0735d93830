"""`cargo run --release` in a fresh clone, up to its first verdict, beside the same in the last release."""

import os
import shutil
from collections.abc import Callable, Iterator

from figures import Figure, speedup
from race import Contestant, Timing
from workshop import ROOT, Workshop, call

LAST_RELEASE = "21b8101"
SOLUTION = "problems/1525/solutions/accepted/bidirectional_bfs.rs"


def in_fresh_clone(shop: Workshop, name: str, commit: str, words: list[str], is_right: Callable[[str], bool]) -> Timing:
    clone = shop.scratch / "clone"
    call(["git", "clone", "--quiet", "--no-checkout", ROOT, clone])
    call(["git", "-C", clone, "checkout", "--quiet", commit])
    call(["cargo", "fetch", "--quiet", f"--manifest-path={clone}/Cargo.toml"])
    environment = {**os.environ, "HARDCASE_CACHE": str(clone / "cache"), "CARGO_TARGET_DIR": str(clone / "target")}
    seconds = Contestant(name, ["cargo", "--quiet", *words], is_right, environment=environment, folder=clone).run()
    shutil.rmtree(clone)
    return Timing(name, seconds, 1)


def measure(shop: Workshop) -> Iterator[Figure]:
    head = call(["git", "rev-parse", "HEAD"]).strip()
    judging = ["run", "--release", "--", "judge", "1525", SOLUTION]
    ours, theirs = (
        in_fresh_clone(shop, name, commit, judging, lambda log: "AC " in log)
        for name, commit in [("hardcase", head), ("the last release", LAST_RELEASE)]
    )
    yield speedup("clone to first verdict", ours, theirs, at_least=1.5)
