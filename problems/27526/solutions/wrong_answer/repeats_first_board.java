// Plain changes along a snake through the rows, closed into a cycle.
// Fault: it prints the first board again at the end.
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;

public class Main {
    static void writeTour(byte[] board, int[] path, ByteArrayOutputStream tour) {
        int[] passed = new int[path.length]; // How many lower items are to the right of each item.
        int[] direction = new int[path.length];
        Arrays.fill(direction, 1);
        while (true) {
            tour.writeBytes(board);
            int item = path.length - 1;
            int parkedLeft = 0;
            while (passed[item] + direction[item] < 0 || passed[item] + direction[item] > item) {
                if (item == 0) return;
                if (direction[item] > 0) parkedLeft++;
                direction[item] = -direction[item];
                item--;
            }
            int from = parkedLeft + item - passed[item];
            int to = from - direction[item];
            passed[item] += direction[item];
            byte piece = board[path[from]];
            board[path[from]] = board[path[to]];
            board[path[to]] = piece;
        }
    }

    public static void main(String[] args) throws IOException {
        String[] shape = new String(System.in.readAllBytes()).trim().split(" ");
        int rows = Integer.parseInt(shape[0]);
        int columns = Integer.parseInt(shape[1]);

        byte[] board = new byte[rows * (columns + 1)]; // As printed, newlines included.
        Arrays.fill(board, (byte) '\n');
        int[] path = new int[rows * columns]; // Offsets into the board.
        for (int cell = 0; cell < path.length; cell++) {
            int row = cell / columns;
            int column = cell % columns;
            path[cell] = row * (columns + 1) + (row % 2 == 0 ? column : columns - 1 - column);
            board[cell + row] = (byte) (cell == path.length - 1 ? '#' : '1' + cell);
        }

        var tour = new ByteArrayOutputStream();
        byte[] first = board.clone();
        writeTour(board, path, tour);
        tour.writeBytes(first);
        tour.writeTo(System.out);
        System.out.flush();
    }
}
