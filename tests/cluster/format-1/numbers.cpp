#include <iostream>

#include "hardcase.hpp"

int main(int argc, char** argv) {
    return hardcase::generator(argc, argv, [](hardcase::Choices& c) { std::cout << c.integer(1, 20) << '\n'; });
}
