// Breadth-first search that keeps each board as a vector of nine strings, in a hash map.
// Fault: a board costs over 350 bytes, and a long search stores 181,440 of them.
#include <iostream>
#include <queue>
#include <string>
#include <unordered_map>
#include <vector>

using Board = std::vector<std::string>;

const Board SOLVED = {"1", "2", "3", "4", "5", "6", "7", "8", "0"};
constexpr int STEPS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

struct BoardHash {
    std::size_t operator()(const Board& board) const {
        std::size_t hash = 0;
        for (const std::string& tile : board) hash = hash * 31 + tile[0];
        return hash;
    }
};

int fewest_moves(const Board& start) {
    std::unordered_map<Board, int, BoardHash> distance{{start, 0}};
    std::queue<Board> queue;
    for (queue.push(start); !queue.empty(); queue.pop()) {
        Board& board = queue.front();
        int moves = distance[board];
        if (board == SOLVED) return moves;
        int blank = 0;
        while (board[blank][0] != '0') blank++;
        for (auto [down, right] : STEPS) {
            int row = blank / 3 + down, column = blank % 3 + right;
            if (row < 0 || row > 2 || column < 0 || column > 2) continue;
            board[blank].swap(board[row * 3 + column]);
            if (distance.try_emplace(board, moves + 1).second) queue.push(board);
            board[blank].swap(board[row * 3 + column]);
        }
    }
    return -1;
}

int main() {
    Board start(9);
    for (std::string& tile : start) std::cin >> tile;
    std::cout << fewest_moves(start) << '\n';
}
