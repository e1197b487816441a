package dev.sluice.bench;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Times the parts that are named, or all of them, and prints Markdown tables. */
public final class Wide {
    private static final List<String> ENGINES =
            List.of("postgresql", "mysql", "mariadb", "sqlite", "redis", "mongodb", "opensearch");

    private static final List<String> PARTS = Stream.concat(
                    ENGINES.stream(), Stream.of("advice", "guard", "commands", "history"))
            .toList();

    private Wide() {}

    public static void main(String[] arguments) throws Exception {
        Path cache = Path.of(arguments[0]);
        boolean tools = arguments.length > 1 && arguments[1].equals("tools");
        List<String> named = List.of(arguments).subList(tools ? 2 : 1, arguments.length);
        List<String> known = tools ? ENGINES : PARTS;
        List<String> parts = named.isEmpty() ? known : named;
        if (!known.containsAll(parts)) {
            System.err.println("Cannot time " + String.join(" ", parts) + ". Choose from: " + String.join(" ", known));
            System.exit(2);
        }
        for (String part : parts) {
            System.out.println("\n## " + part);
            long start = System.nanoTime();
            try {
                if (tools) {
                    ToolTimes.print(cache, Backend.valueOf(part.toUpperCase(Locale.ROOT)));
                } else {
                    run(cache, part);
                }
            } catch (TestAbortedException missing) {
                System.out.println("\nSkipped: " + missing.getMessage());
            }
            System.err.printf("%s took %.0f s%n", part, Wire.millisSince(start) / 1000);
        }
    }

    private static void run(Path cache, String part) throws Exception {
        switch (part) {
            case "advice" -> AdviceGains.print();
            case "history" -> HistoryTimes.print();
            case "guard" -> GuardTimes.print();
            case "commands" -> CommandTimes.print(cache);
            default -> {
                Backend backend = Backend.valueOf(part.toUpperCase(Locale.ROOT));
                try (Server server = backend.start(roomForTheData(backend));
                        Workload workload = load(backend, server)) {
                    EngineTimes.print(cache, workload);
                }
            }
        }
    }

    static String[] roomForTheData(Backend backend) {
        return switch (backend) {
            case POSTGRESQL -> new String[] {"--shared_buffers=512MB", "--autovacuum=off"};
            case MYSQL, MARIADB -> new String[] {"--innodb-buffer-pool-size=512M"};
            default -> new String[0];
        };
    }

    private static Workload load(Backend backend, Server server) throws Exception {
        return switch (backend) {
            case REDIS -> RedisWorkload.load(server.newDatabase());
            case MONGODB -> MongoWorkload.load(server.newDatabase());
            case OPENSEARCH -> SearchWorkload.load(server.newDatabase());
            default -> SqlWorkload.load(backend, server.newDatabase());
        };
    }
}
