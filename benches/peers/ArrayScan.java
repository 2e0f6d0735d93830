import java.io.*;
import java.util.*;

/** The largest sum of a subarray, in one pass. */
public class ArrayScan {
    static long[] values = new long[100_005];

    public static void main(String[] args) throws IOException {
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        int count = Integer.parseInt(reader.readLine());
        StringTokenizer tokens = new StringTokenizer(reader.readLine());
        for (int index = 0; index < count; index++) values[index] = Long.parseLong(tokens.nextToken());
        long best = values[0], ending = best;
        for (int index = 1; index < count; index++) {
            ending = Math.max(values[index], ending + values[index]);
            best = Math.max(best, ending);
        }
        PrintWriter out = new PrintWriter(System.out);
        out.println(best);
        out.close();
    }
}
