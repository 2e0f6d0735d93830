// Breadth-first search over boards packed as nine-digit numbers, with distances in a HashMap.
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Scanner;

public class Main {
    static final int SOLVED = 123456780;
    static final int[] PLACE = {100000000, 10000000, 1000000, 100000, 10000, 1000, 100, 10, 1};
    static final int[][] NEIGHBOURS = {
        {1, 3}, {0, 2, 4}, {1, 5}, {0, 4, 6}, {1, 3, 5, 7}, {2, 4, 8}, {3, 7}, {4, 6, 8}, {5, 7},
    };

    static int fewestMoves(int start) {
        var distance = new HashMap<Integer, Integer>();
        var pending = new ArrayDeque<Integer>();
        distance.put(start, 0);
        pending.addLast(start);
        while (!pending.isEmpty()) {
            int board = pending.removeFirst();
            int moves = distance.get(board);
            if (board == SOLVED) return moves;
            int blank = 0;
            while (board / PLACE[blank] % 10 != 0) blank++;
            for (int cell : NEIGHBOURS[blank]) {
                int next = board + board / PLACE[cell] % 10 * (PLACE[blank] - PLACE[cell]);
                if (distance.putIfAbsent(next, moves + 1) == null) pending.addLast(next);
            }
        }
        return -1;
    }

    public static void main(String[] args) {
        var input = new Scanner(System.in);
        int start = 0;
        for (int cell = 0; cell < 9; cell++) start = start * 10 + input.nextInt();
        System.out.println(fewestMoves(start));
    }
}
