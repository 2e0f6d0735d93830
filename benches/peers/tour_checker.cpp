// A straightforward testlib checker for 27526: boards are strings, and a std::set holds those seen.
#include "testlib.h"

#include <set>
#include <string>
#include <vector>

int main(int argc, char* argv[]) {
    registerTestlibCmd(argc, argv);
    int rows = inf.readInt(1, 9), columns = inf.readInt(1, 9);
    int cells = rows * columns, total = 1;
    std::string previous;
    for (int cell = 1; cell <= cells; cell++) {
        total *= cell;
        previous += cell == cells ? '#' : char('0' + cell);
    }

    std::set<std::string> seen;
    for (int number = 1; number <= total; number++) {
        std::string board;
        for (int row = 0; row < rows; row++) {
            std::string text = ouf.readToken();
            if (int(text.size()) != columns) quitf(_wa, "board %d has a row of the wrong length", number);
            board += text;
        }
        std::vector<int> changed;
        for (int cell = 0; cell < cells; cell++) {
            if (board[cell] != previous[cell]) changed.push_back(cell);
        }
        if (number == 1) {
            if (!changed.empty()) quitf(_wa, "the first board is not solved");
        } else {
            if (changed.size() != 2) quitf(_wa, "board %d does not change two cells", number);
            int a = changed[0], b = changed[1];
            bool swapped = board[a] == previous[b] && board[b] == previous[a];
            int apart = std::abs(a / columns - b / columns) + std::abs(a % columns - b % columns);
            if (!swapped || apart != 1) quitf(_wa, "board %d is not one step from the last", number);
        }
        if (!seen.insert(board).second) quitf(_wa, "board %d is a repeat", number);
        previous = board;
    }
    if (!ouf.seekEof()) quitf(_wa, "there is more after the last board");
    quitf(_ok, "%d boards", total);
}
