"""A plain seeded generator of short arrays. With no seed, as under oj, it draws one."""

import random
import sys

random.seed(int(sys.argv[1]) if len(sys.argv) > 1 else None)
count = random.randint(1, 20)
print(count)
print(*[random.randint(-1000, 1000) for _ in range(count)])
