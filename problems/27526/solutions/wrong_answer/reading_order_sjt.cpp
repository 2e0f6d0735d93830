// Steinhaus-Johnson-Trotter over the cells in reading order, with no snake.
// Fault: it swaps the last cell of a row with the first of the next, and they do not share a side.
#include <iostream>
#include <string>
#include <utility>
#include <vector>

struct Item {
    int rank;
    int direction;
};

// Moves the highest item that faces a lower one. Returns the left index of the swap, or -1 at the end.
int next_swap(std::vector<Item>& items) {
    int count = items.size(), from = -1;
    for (int i = 0; i < count; i++) {
        int faced = i + items[i].direction;
        if (faced < 0 || faced == count || items[faced].rank > items[i].rank) continue;
        if (from == -1 || items[i].rank > items[from].rank) from = i;
    }
    if (from == -1) return -1;
    Item moved = items[from];
    std::swap(items[from], items[from + moved.direction]);
    for (Item& item : items)
        if (item.rank > moved.rank) item.direction = -item.direction;
    return moved.direction < 0 ? from - 1 : from;
}

int main() {
    int rows, columns;
    std::cin >> rows >> columns;

    std::string board;      // As printed, newlines included.
    std::vector<int> path;  // Offsets into `board`.
    std::vector<Item> items;
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            int cell = row * columns + column;
            board += cell == rows * columns - 1 ? '#' : char('1' + cell);
            path.push_back(row * (columns + 1) + column);
            items.push_back({cell, -1});
        }
        board += '\n';
    }

    std::string tour = board;
    for (int left = next_swap(items); left != -1; left = next_swap(items)) {
        std::swap(board[path[left]], board[path[left + 1]]);
        tour += board;
    }
    std::cout << tour;
}
