// The largest sum of a subarray, by trying each.
#include <algorithm>
#include <iostream>
#include <vector>

int main() {
    int count;
    std::cin >> count;
    std::vector<long> values(count);
    for (long& value : values) std::cin >> value;
    long best = values[0];
    for (int first = 0; first < count; first++) {
        long sum = 0;
        for (int last = first; last < count; last++) best = std::max(best, sum += values[last]);
    }
    std::cout << best << '\n';
}
