# The input is within bounds.
print(2 * int(input()))
