"""The largest sum of a subarray, in one pass."""

input()
best, *rest = map(int, input().split())
ending = best
for value in rest:
    ending = max(value, ending + value)
    best = max(best, ending)
print(best)
