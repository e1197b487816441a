package dev.sluice.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Command;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a process holds at one moment, read from outside it on Linux. */
record Gauges(long heapKib, long threads, long sockets, long descriptors, long children) {
    private static final String LISTENING = "0A";
    private static final Pattern ALL_BYTES = Pattern.compile("(?m)^Total\\s+\\d+\\s+(\\d+)");
    private static final Pattern FILLER_BYTES = Pattern.compile("(\\d+)\\s+\\S*jdk\\.internal\\.vm\\.Filler");

    /** Pools grow and shrink with the calls in flight. A leak of one for each reload or timeout is well past this. */
    private static final int SLACK = 12;

    private static final int SLACK_KIB = 1024;

    static Gauges of(long pid) throws IOException {
        Path process = Path.of("/proc", String.valueOf(pid));
        List<String> open = descriptors(process);
        String unixSockets = Files.readString(process.resolve("net/unix"));
        String listeners = listeners(process);
        long sockets = open.stream()
                .filter(target -> target.startsWith("socket:"))
                .filter(target -> !Pattern.compile(" " + target.replaceAll("\\D", "") + "\\b")
                        .matcher(unixSockets + listeners)
                        .find())
                .count();
        long children = ProcessHandle.of(pid).orElseThrow().children().count();
        try (Stream<Path> threads = Files.list(process.resolve("task"))) {
            return new Gauges(liveBytes(pid) / 1024, threads.count(), sockets, open.size(), children);
        }
    }

    /** Compares the medians of the second and the last fifth. In the first, classes load and pools fill. */
    static void requireFlat(String whose, List<Gauges> samples, Findings findings) {
        int fifth = samples.size() / 5;
        Gauges early = median(samples.subList(fifth, 2 * fifth));
        Gauges late = median(samples.subList(samples.size() - fifth, samples.size()));
        IO.println(whose + ", second fifth: " + early + "\n" + whose + ", last fifth:   " + late);
        findings.require(late.heapKib <= early.heapKib + SLACK_KIB, () -> whose + ": the heap grew");
        findings.require(late.threads <= early.threads + SLACK, () -> whose + ": the threads grew");
        findings.require(late.sockets <= early.sockets + SLACK, () -> whose + ": the sockets grew");
        findings.require(late.descriptors <= early.descriptors + SLACK, () -> whose + ": the open files grew");
    }

    private static Gauges median(List<Gauges> samples) {
        return new Gauges(
                median(samples, Gauges::heapKib),
                median(samples, Gauges::threads),
                median(samples, Gauges::sockets),
                median(samples, Gauges::descriptors),
                median(samples, Gauges::children));
    }

    private static long median(List<Gauges> samples, ToLongFunction<Gauges> gauge) {
        return samples.stream().mapToLong(gauge).sorted().toArray()[samples.size() / 2];
    }

    /** The histogram is taken after a full collection, which may leave megabytes of dead space as filler objects. */
    private static long liveBytes(long pid) {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        String histogram = Command.of(jcmd, String.valueOf(pid), "GC.class_histogram")
                .run()
                .orFail()
                .out();
        assertThat(histogram).containsPattern(ALL_BYTES);
        return sum(ALL_BYTES, histogram) - sum(FILLER_BYTES, histogram);
    }

    private static long sum(Pattern figure, String text) {
        return figure.matcher(text)
                .results()
                .mapToLong(found -> Long.parseLong(found.group(1)))
                .sum();
    }

    /** The port at the far end of each of the process's TCP links. */
    static List<Integer> peerPorts(long pid) throws IOException {
        Path process = Path.of("/proc", String.valueOf(pid));
        List<String> open = descriptors(process);
        return tcpSockets(process)
                .filter(columns -> !columns[3].equals(LISTENING) && open.contains("socket:[" + columns[9] + "]"))
                .map(columns -> Integer.parseInt(columns[2].substring(columns[2].indexOf(':') + 1), 16))
                .toList();
    }

    /** The inodes of the sockets that only listen: the HTTP port, and those of tunnels. */
    private static String listeners(Path process) throws IOException {
        return tcpSockets(process)
                .filter(columns -> columns[3].equals(LISTENING))
                .map(columns -> " " + columns[9])
                .collect(Collectors.joining());
    }

    private static Stream<String[]> tcpSockets(Path process) throws IOException {
        String tables = Files.readString(process.resolve("net/tcp")) + Files.readString(process.resolve("net/tcp6"));
        return tables.lines().map(line -> line.strip().split(" +", -1));
    }

    private static List<String> descriptors(Path process) throws IOException {
        List<String> targets = new ArrayList<>();
        try (DirectoryStream<Path> links = Files.newDirectoryStream(process.resolve("fd"))) {
            for (Path link : links) {
                try {
                    targets.add(Files.readSymbolicLink(link).toString());
                } catch (NoSuchFileException _) {
                    // It was closed since the listing.
                }
            }
        }
        return targets;
    }
}
