// A generator of short arrays.
#include "testlib.h"

int main(int argc, char* argv[]) {
    registerGen(argc, argv, 1);
    std::vector<int> values(rnd.next(1, 20));
    for (int& value : values) value = rnd.next(-1000, 1000);
    println(int(values.size()));
    println(values);
}
