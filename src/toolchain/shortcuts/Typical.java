import java.io.*;
import java.math.BigInteger;
import java.util.*;
import java.util.stream.*;

/** Uses what solutions commonly use, so that those classes of the JDK and of javac get archived. */
public class Typical {
    enum Side { LEFT, RIGHT }

    static class Edge implements Comparable<Edge> {
        long weight;

        @Override
        public int compareTo(Edge other) {
            return Long.compare(weight, other.weight);
        }
    }

    public static void main(String[] args) throws Exception {
        Scanner scanner = new Scanner("3 4 0.5 word\nline\n");
        int count = scanner.nextInt();
        String text = scanner.nextLong() + " " + scanner.nextDouble() + scanner.next() + scanner.nextLine();
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        new StreamTokenizer(reader).nextToken();
        new DataInputStream(System.in).read();
        int[] numbers = Arrays.stream("3 1 2".split("\\s+")).mapToInt(Integer::parseInt).toArray();
        Arrays.sort(numbers);
        List<Integer> list = IntStream.of(numbers).boxed().collect(Collectors.toList());
        list.sort((one, other) -> other - one);
        list.sort(Comparator.comparingInt(Integer::intValue).reversed());
        Map<Integer, Long> counts = new TreeMap<>();
        for (int number : new HashSet<>(new LinkedList<>(new ArrayDeque<>(list)))) counts.merge(number, 1L, Long::sum);
        new PriorityQueue<Edge>().add(new Edge());
        new Stack<BitSet>().push(new BitSet(new Random().nextInt(9)));
        new TreeSet<>(list).iterator().next();
        Thread thread = new Thread(null, () -> new StringTokenizer(text).nextToken(), "", 1 << 20);
        thread.start();
        thread.join();
        try (PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)))) {
            switch (Side.values()[count % 2]) {
                case LEFT: break;
                default: out.println(count + " " + counts + BigInteger.TEN.pow(30));
            }
            out.printf("%d %.6f %s%n", count, 0.5, list.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        }
    }
}
