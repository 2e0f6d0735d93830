// A plain seeded generator of short arrays. With no seed, as under oj, it draws one.
#include <iostream>
#include <random>
#include <string>

int main(int argc, char* argv[]) {
    std::mt19937 random(argc > 1 ? std::stoul(argv[1]) : std::random_device{}());
    int count = 1 + random() % 20;
    std::cout << count << '\n';
    while (count--) std::cout << int(random() % 2001) - 1000 << (count ? ' ' : '\n');
}
