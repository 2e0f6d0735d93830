// Breadth-first search over boards packed as nine-digit numbers, with distances in a std::map.
#include <iostream>
#include <map>
#include <memory_resource>
#include <queue>

constexpr int SOLVED = 123456780;
constexpr int PLACE[9] = {100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1};
constexpr int STEPS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

struct Visit {
    std::pmr::map<int, int>::iterator entry;
    int previous;
};

int fewest_moves(int start) {
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::map<int, int> distance({{start, 0}}, &arena);
    std::queue<Visit> queue;
    for (queue.push({distance.begin(), start}); !queue.empty(); queue.pop()) {
        auto [entry, previous] = queue.front();
        auto [board, moves] = *entry;
        if (board == SOLVED) return moves;
        int blank = 0;
        while (board / PLACE[blank] % 10 != 0) blank++;
        for (auto [down, right] : STEPS) {
            int row = blank / 3 + down, column = blank % 3 + right;
            if (row < 0 || row > 2 || column < 0 || column > 2) continue;
            int place = PLACE[row * 3 + column];
            int next = board + board / place % 10 * (PLACE[blank] - place);
            if (next == previous) continue;
            if (auto [added, is_new] = distance.try_emplace(next, moves + 1); is_new) queue.push({added, board});
        }
    }
    return -1;
}

int main() {
    int start = 0;
    for (int cell = 0; cell < 9; cell++) {
        int tile;
        std::cin >> tile;
        start = start * 10 + tile;
    }
    std::cout << fewest_moves(start) << '\n';
}
