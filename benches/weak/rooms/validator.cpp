// The most meetings that fit in one room, where one may begin as another ends.
#include "testlib.h"
using namespace std;

int main(int argc, char **argv) {
    registerValidation(argc, argv);
    int n = inf.readInt(1, 100000, "n");
    inf.readEoln();
    for (int i = 0; i < n; i++) {
        int start = inf.readInt(0, 1000000000, "start");
        inf.readSpace();
        inf.readInt(start, 1000000000, "end");
        inf.readEoln();
    }
    inf.readEof();
}
