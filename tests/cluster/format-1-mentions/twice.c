#include <stdio.h>

#include "factor.h"

/* The same as main.py, without unused.h. */
int main(void) {
    int n;
    return scanf("%d", &n) != 1 || printf("%d\n", FACTOR * n) < 0;
}
