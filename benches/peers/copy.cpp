// Prints its input. It costs next to nothing, so what is measured is the judge.
#include <unistd.h>

int main() {
    static char block[1 << 16];
    for (long size; (size = read(0, block, sizeof block)) > 0;)
        if (write(1, block, size) != size) return 1;
}
