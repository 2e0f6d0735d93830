// A testlib checker for 27526 as a careful setter would write it: each board is ranked into a table of bits.
#include "testlib.h"

#include <array>
#include <string>
#include <vector>

int main(int argc, char* argv[]) {
    registerTestlibCmd(argc, argv);
    int rows = inf.readInt(1, 9), columns = inf.readInt(1, 9);
    int cells = rows * columns, total = 1;
    std::array<int, 9> previous{}, board{};
    for (int cell = 0; cell < cells; cell++) {
        total *= cell + 1;
        previous[cell] = cell;
    }

    std::vector<bool> seen(total);
    std::string text;
    for (int number = 1; number <= total; number++) {
        int changed = 0, a = 0, b = 0;
        for (int row = 0, cell = 0; row < rows; row++) {
            ouf.readTokenTo(text);
            if (int(text.size()) != columns) quitf(_wa, "board %d has a row of the wrong length", number);
            for (char symbol : text) {
                if (symbol != '#' && (symbol < '1' || symbol >= '0' + cells)) quitf(_wa, "board %d is malformed", number);
                board[cell] = symbol == '#' ? cells - 1 : symbol - '1';
                if (board[cell] != previous[cell]) changed++, a = b, b = cell;
                cell++;
            }
        }
        if (number == 1) {
            if (changed) quitf(_wa, "the first board is not solved");
        } else {
            bool swapped = changed == 2 && board[a] == previous[b] && board[b] == previous[a];
            bool adjacent = b - a == columns || (b - a == 1 && b % columns != 0);
            if (!swapped || !adjacent) quitf(_wa, "board %d is not one step from the last", number);
        }
        int rank = 0;
        unsigned long long smaller = 0x876543210;
        for (int cell = 0; cell < cells; cell++) {
            rank = rank * (cells - cell) + (smaller >> 4 * board[cell] & 15);
            smaller -= 0x111111110ULL << 4 * board[cell];
        }
        if (seen[rank]) quitf(_wa, "board %d is a repeat", number);
        seen[rank] = true;
        previous = board;
    }
    if (!ouf.seekEof()) quitf(_wa, "there is more after the last board");
    quitf(_ok, "%d boards", total);
}
