// IDA* with the Manhattan distance, after a parity test has ruled out the unsolvable boards.
#include <cstdio>
#include <cstdlib>
#include <utility>

constexpr int NEIGHBOURS[9][5] = {  // Each list ends at -1.
    {1, 3, -1},    {0, 2, 4, -1},    {1, 5, -1},
    {0, 4, 6, -1}, {1, 3, 5, 7, -1}, {2, 4, 8, -1},
    {3, 7, -1},    {4, 6, 8, -1},    {5, 7, -1},
};

int board[9];
int from_home[9][9];  // By tile, then by cell; zero for the blank.

// No move changes the parity of the inversions among the tiles, and the solved board has none.
bool solvable() {
    int inversions = 0;
    for (int i = 0; i < 9; i++)
        for (int j = i + 1; j < 9; j++) inversions += board[j] != 0 && board[i] > board[j];
    return inversions % 2 == 0;
}

bool solves_within(int moves, int estimate, int blank, int previous) {
    if (estimate == 0) return true;
    for (const int* cell = NEIGHBOURS[blank]; *cell != -1; cell++) {
        int tile = board[*cell];
        int next = estimate - from_home[tile][*cell] + from_home[tile][blank];
        if (*cell == previous || next >= moves) continue;
        std::swap(board[blank], board[*cell]);
        if (solves_within(moves - 1, next, *cell, blank)) return true;
        std::swap(board[blank], board[*cell]);
    }
    return false;
}

int fewest_moves() {
    if (!solvable()) return -1;
    int blank = 0, estimate = 0;
    for (int cell = 0; cell < 9; cell++) {
        if (board[cell] == 0) blank = cell;
        estimate += from_home[board[cell]][cell];
    }
    // Every move changes the estimate by one, so the answer has the estimate's parity.
    int moves = estimate;
    while (!solves_within(moves, estimate, blank, -1)) moves += 2;
    return moves;
}

int main() {
    for (int& tile : board)
        if (scanf("%d", &tile) != 1) return 1;
    for (int home = 0; home < 8; home++)
        for (int cell = 0; cell < 9; cell++)
            from_home[home + 1][cell] = abs(home / 3 - cell / 3) + abs(home % 3 - cell % 3);
    printf("%d\n", fewest_moves());
}
