// Depth-first search over boards packed as nine-digit numbers, with an explicit stack.
// Fault: it prints the length of the first path that it finds, which is rarely the shortest.
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Scanner;

public class Main {
    static final int SOLVED = 123456780;
    static final int[] PLACE = {100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1};
    static final int[][] NEIGHBOURS = {
        {1, 3}, {0, 2, 4}, {1, 5}, {0, 4, 6}, {1, 3, 5, 7}, {2, 4, 8}, {3, 7}, {4, 6, 8}, {5, 7},
    };

    static int pathLength(int start) {
        var depth = new HashMap<Integer, Integer>();
        var pending = new ArrayDeque<Integer>();
        depth.put(start, 0);
        pending.addLast(start);
        while (!pending.isEmpty()) {
            int board = pending.removeLast();
            int moves = depth.get(board);
            if (board == SOLVED) return moves;
            int blank = 0;
            while (board / PLACE[blank] % 10 != 0) blank++;
            for (int cell : NEIGHBOURS[blank]) {
                int next = board + board / PLACE[cell] % 10 * (PLACE[blank] - PLACE[cell]);
                if (depth.putIfAbsent(next, moves + 1) == null) pending.addLast(next);
            }
        }
        return -1;
    }

    public static void main(String[] args) {
        var input = new Scanner(System.in);
        int start = 0;
        for (int cell = 0; cell < 9; cell++) start = start * 10 + input.nextInt();
        System.out.println(pathLength(start));
    }
}
