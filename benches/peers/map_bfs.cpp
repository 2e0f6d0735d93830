// The usual way to tabulate 1525: a search of all boards, packed as nine-digit numbers in a std::map.
#include <cstdio>
#include <map>
#include <queue>

int main() {
    const int unit[9] = {100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1};
    const int solved = 123456780, down[4] = {-1, 1, 0, 0}, across[4] = {0, 0, -1, 1};
    std::map<int, int> distance{{solved, 0}};
    std::queue<int> queue;
    for (queue.push(solved); !queue.empty(); queue.pop()) {
        int board = queue.front(), moves = distance[board], blank = 0;
        while (board / unit[blank] % 10 != 0) blank++;
        for (int way = 0; way < 4; way++) {
            int row = blank / 3 + down[way], column = blank % 3 + across[way];
            if (row < 0 || row > 2 || column < 0 || column > 2) continue;
            int cell = row * 3 + column, tile = board / unit[cell] % 10;
            int next = board + tile * (unit[blank] - unit[cell]);
            if (distance.emplace(next, moves + 1).second) queue.push(next);
        }
    }

    int board = 0;
    for (int cell = 0, tile; cell < 9 && std::scanf("%d", &tile) == 1; cell++) board = board * 10 + tile;
    auto found = distance.find(board);
    std::printf("%d\n", found == distance.end() ? -1 : found->second);
}
