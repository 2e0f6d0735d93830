// Breadth-first search over the blank's position, sliding tiles on one shared board.
// Fault: it marks cells visited, not boards, and every branch disturbs the board of the others.
#include <array>
#include <iostream>
#include <queue>
#include <utility>

using Board = std::array<int, 9>;

constexpr Board SOLVED = {1, 2, 3, 4, 5, 6, 7, 8, 0};
constexpr int STEPS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

int fewest_moves(Board board) {
    if (board == SOLVED) return 0;
    int start = 0;
    while (board[start] != 0) start++;
    bool visited[9] = {};
    visited[start] = true;
    std::queue<std::pair<int, int>> queue;
    for (queue.emplace(start, 0); !queue.empty(); queue.pop()) {
        auto [blank, moves] = queue.front();
        for (auto [down, right] : STEPS) {
            int row = blank / 3 + down, column = blank % 3 + right;
            if (row < 0 || row > 2 || column < 0 || column > 2) continue;
            int cell = row * 3 + column;
            if (visited[cell]) continue;
            visited[cell] = true;
            std::swap(board[blank], board[cell]);
            if (board == SOLVED) return moves + 1;
            queue.emplace(cell, moves + 1);
        }
    }
    return -1;
}

int main() {
    Board board;
    for (int& tile : board) std::cin >> tile;
    std::cout << fewest_moves(board) << '\n';
}
