// The sum of the first n powers of a, from the 0th, modulo m.
#include "testlib.h"
using namespace std;

int main(int argc, char **argv) {
    registerValidation(argc, argv);
    inf.readLong(0LL, 1000000000LL, "a");
    inf.readSpace();
    inf.readLong(1LL, 1000000000000LL, "n");
    inf.readSpace();
    inf.readInt(1, 1000000000, "m");
    inf.readEoln();
    inf.readEof();
}
