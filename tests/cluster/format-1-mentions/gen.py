import hardcase
from bounds import HIGH


# One number, as main reads it.
@hardcase.generator
def case(c):
    print(c.integer(1, HIGH))
