package dev.sluice.it.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.RawSession;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A network that cuts, stalls and drips. */
class SqlFaultsIT {
    private static final String CALL =
            "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"tools/call\",\"params\":{\"name\":\"db_query\",\"arguments\":{\"query\":\"%s\"}}}";

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void everyAnswerIsTrueOfTheData(Backend backend) {
        Database db = SqlDialects.withItems(backend);
        try (FaultProxy proxy = new FaultProxy(db.server());
                Session session = Sluice.with(
                                SqlDialects.config(db.via(proxy), "db", "?sslmode=disable", "read", "insert")
                                        + SqlDialects.config(db.via(proxy), "hasty", "?sslmode=disable", "read")
                                        + "limits = { timeout_ms = 1500 }\n")
                        .serve()) {
            add(session, 1001).json();
            proxy.cut();
            assertThat(add(session, 1002).json("affected"))
                    .as("after an idle connection died")
                    .isEqualTo("1");
            proxy.cutAfter("INSERT INTO items");
            assertThat(add(session, 1003).refused("unavailable")).contains("nothing was changed");
            proxy.cutBefore("COMMIT");
            add(session, 1004).refused("outcome_unknown");
            proxy.cutAfter("COMMIT");
            add(session, 1005).refused("outcome_unknown");
            assertThat(db.execute("SELECT id FROM items WHERE id > 1000 ORDER BY id"))
                    .isEqualTo("1001\n1002\n1005");

            read(session, "db").json();
            proxy.cutAfter("AS answer");
            assertThat(read(session, "db").json("rows")).as("repeated once").isEqualTo("[[42]]");

            proxy.refuse();
            read(session, "db").refused("unavailable");
            proxy.heal();
            for (Runnable fault : List.<Runnable>of(proxy::stall, proxy::drip)) {
                Await.until("a connection", () -> !read(session, "hasty").isError());
                fault.run();
                session.call("db_query", "connection", "hasty", "query", "SELECT id, label FROM items")
                        .refused("timeout");
                proxy.heal();
            }
            assertThat(read(session, "db").json("rows")).isEqualTo("[[42]]");
            assertThat(session.traces()).doesNotContain(Server.PASSWORD, Server.USER);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void cancellationAndShutdownReachTheServer(Backend backend) {
        Database db = SqlDialects.withItems(backend);
        try (RawSession raw = Sluice.with(db.config("db", "dev", "read") + "limits = { timeout_ms = 120000 }\n")
                .serveRaw()) {
            raw.initialize();
            raw.send(CALL.formatted(7, SqlDialects.endless("cancelled")));
            Await.until("it to start", () -> SqlDialects.running(backend, db, "cancelled"));
            raw.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":7}}");
            Await.until("it to stop", Duration.ofSeconds(10), () -> !SqlDialects.running(backend, db, "cancelled"));
            raw.send(CALL.formatted(8, SqlDialects.endless("orphaned")));
            Await.until("it to start", () -> SqlDialects.running(backend, db, "orphaned"));
            raw.process().toHandle().destroy();
            Await.until("it to stop", Duration.ofSeconds(10), () -> !SqlDialects.running(backend, db, "orphaned"));
        }
    }

    @Test
    void postgresqlEndsAReadThatNoCancellationReached() {
        Database db = SqlDialects.withItems(Backend.POSTGRESQL);
        try (RawSession raw = Sluice.with(db.config("db", "dev", "read") + "limits = { timeout_ms = 120000 }\n")
                .serveRaw()) {
            raw.initialize();
            raw.send(CALL.formatted(7, SqlDialects.endless("abandoned")));
            Await.until("it to start", () -> SqlDialects.running(Backend.POSTGRESQL, db, "abandoned"));
            raw.process().destroyForcibly();
            Await.until(
                    "it to stop",
                    Duration.ofSeconds(30),
                    () -> !SqlDialects.running(Backend.POSTGRESQL, db, "abandoned"));
        }
    }

    private static Answer add(Session session, int id) {
        return session.call("db_write", "connection", "db", "query", "INSERT INTO items VALUES (" + id + ", 'added')");
    }

    private static Answer read(Session session, String connection) {
        return session.call("db_query", "connection", connection, "query", "SELECT 42 AS answer");
    }
}
