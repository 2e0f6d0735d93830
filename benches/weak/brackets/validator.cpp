// For each of t words of a, which opens, and b, which closes: the longest balanced part.
#include "testlib.h"
using namespace std;

int main(int argc, char **argv) {
    registerValidation(argc, argv);
    int t = inf.readInt(1, 1000, "t"), total = 0;
    inf.readEoln();
    while (t--) {
        total += inf.readToken("[a-b]{1,200000}", "s").size();
        inf.readEoln();
        ensuref(total <= 200000, "the words are too long in all");
    }
    inf.readEof();
}
