package dev.sluice.bench;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.opentest4j.TestAbortedException;

/** Times the parts that are named, or all of them, and prints Markdown tables. */
public final class Wide {
    private static final List<String> PARTS = List.of(
            "postgresql",
            "mysql",
            "mariadb",
            "sqlite",
            "redis",
            "mongodb",
            "opensearch",
            "advice",
            "guard",
            "commands",
            "history");

    private Wide() {}

    public static void main(String[] arguments) throws Exception {
        Path cache = Path.of(arguments[0]);
        List<String> parts = arguments.length == 1 ? PARTS : List.of(arguments).subList(1, arguments.length);
        if (!PARTS.containsAll(parts)) {
            System.err.println("Cannot time " + String.join(" ", parts) + ". Choose from: " + String.join(" ", PARTS));
            System.exit(2);
        }
        for (String part : parts) {
            System.out.println("\n## " + part);
            long start = System.nanoTime();
            try {
                run(cache, part);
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
