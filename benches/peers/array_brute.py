"""The largest sum of a subarray, by trying each."""

count = int(input())
values = list(map(int, input().split()))
print(max(sum(values[first : last + 1]) for first in range(count) for last in range(first, count)))
