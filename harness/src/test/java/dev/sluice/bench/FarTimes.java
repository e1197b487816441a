package dev.sluice.bench;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Times Sluice and Toolbox through a proxy that delays each round trip. */
final class FarTimes {
    private static final Duration ROUND_TRIP = Duration.ofMillis(20);

    /** A model takes longer than this to write its next call. */
    private static final Duration BETWEEN_CALLS = Duration.ofMillis(50);

    /** After half a second Sluice checks a link before it trusts it. */
    private static final Duration REST = Duration.ofMillis(700);

    private static final String LOOKUP = "SELECT * FROM orders WHERE id = 77";
    private static final String JOIN =
            "SELECT o.note, c.segment FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id = 77";
    private static final List<String> WORK = List.of("lookup", "join", "describe a table", "lookup after a rest");

    private FarTimes() {}

    static void print(Path cache, Server postgres) throws IOException {
        Markdown.header("Median with 20 ms to each round trip, ms", "Sluice", "Toolbox", "Sluice ÷ Toolbox");
        compare(cache, "PostgreSQL", postgres.newDatabase());
        compare(cache, "MySQL", Backend.MYSQL.newDatabase());
        compare(cache, "MariaDB", Backend.MARIADB.newDatabase());
    }

    private static void compare(Path cache, String engine, Database near) throws IOException {
        try (FaultProxy proxy = new FaultProxy(near.server()).delay(ROUND_TRIP)) {
            Database far = Shop.load(near, 4_000).via(proxy);
            List<Double> own =
                    times(Contender.sluice(cache, far), new Contender.Call("db_schema", Map.of("target", "orders")));
            List<Double> peer = times(
                    Contender.toolbox(cache, far), new Contender.Call("list_tables", Map.of("table_names", "orders")));
            for (int n = 0; n < WORK.size(); n++) {
                Markdown.row(engine + ": " + WORK.get(n), own.get(n), peer.get(n), own.get(n) / peer.get(n));
            }
        }
    }

    private static List<Double> times(Contender contender, Contender.Call describe) throws IOException {
        try (Wire wire = new Wire(contender.process().get())) {
            Contender.Call lookup = contender.query().apply(LOOKUP);
            return List.of(
                    median(wire, lookup, "Order 77.", BETWEEN_CALLS, 9),
                    median(wire, contender.query().apply(JOIN), "Order 77.", BETWEEN_CALLS, 9),
                    median(wire, describe, "placed_day", BETWEEN_CALLS, 9),
                    median(wire, lookup, "Order 77.", REST, 3));
        }
    }

    private static double median(Wire wire, Contender.Call call, String expected, Duration pause, int times)
            throws IOException {
        Wire.median(5, () -> wire.time(call.on(wire), expected));
        return Wire.median(Waits.scaled(times), () -> {
            LockSupport.parkNanos(pause.toNanos());
            return wire.time(call.on(wire), expected);
        });
    }
}
