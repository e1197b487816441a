package dev.sluice.it.health;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.adapter.common.link.FixedDeadline;
import dev.sluice.application.pipeline.Store;
import dev.sluice.application.port.out.Check;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import tools.jackson.databind.JsonNode;

/**
 * A database, and a served Sluice with the production connections {@code all} and {@code narrow} to it. Every answer is
 * searched for {@link #SECRET}, and each of {@code narrow} for the word "vault", which starts the names that it closes.
 */
final class Patient implements AutoCloseable {
    static final String SECRET = "planted-s3cret";

    private final Database database;
    private final Session session;

    Patient(Database database) {
        this(database, "", "");
    }

    /**
     * @param keys more keys for both connections
     * @param others further connections
     */
    Patient(Database database, String keys, String others) {
        this.database = database;
        String config = database.config("all", "prod", "read") + keys + database.config("narrow", "prod", "read") + keys
                + "deny_tables = [\"*vault*\"]\n" + others;
        session = Sluice.with(config).serve();
    }

    Session session() {
        return session;
    }

    /** @param topic empty for none */
    JsonNode ask(String connection, String topic) {
        Answer answer = session.call("db_health", "connection", connection, "topic", topic);
        assertThat(answer.text()).doesNotContain(SECRET);
        if (connection.equals("narrow")) {
            assertThat(answer.text()).doesNotContain("vault");
        }
        return answer.json();
    }

    /** Asks about every topic, on both connections, for what must not be in an answer. */
    void assertNothingLeaks() {
        for (String topic : List.of("", "activity", "slow", "indexes", "space")) {
            var _ = ask("all", topic);
            var _ = ask("narrow", topic);
        }
        assertThat(session.traces()).doesNotContain(SECRET);
    }

    void assertHealthy(String... notChecked) {
        JsonNode answer = ask("all", "");
        assertThat(answer.get("findings")).as("%s", answer).isEmpty();
        assertThat(answer.get("passed")).isNotEmpty();
        assertThat(notChecked(answer)).as("%s", answer).containsExactlyInAnyOrder(notChecked);
    }

    static List<String> notChecked(JsonNode answer) {
        return answer.path("not_checked")
                .valueStream()
                .flatMap(reason -> reason.get("checks").valueStream())
                .map(JsonNode::asString)
                .toList();
    }

    List<JsonNode> findings(String topic, String check) {
        // InnoDB renews its picture of transactions only once nobody has read it for 100 ms.
        if (check.contains("lock") && database.url().matches("(mysql|mariadb):.*")) {
            LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
        }
        return ask("all", topic)
                .get("findings")
                .valueStream()
                .filter(finding -> finding.get("check").asString().equals(check))
                .toList();
    }

    /** The check's worst finding, once the server's statistics show it. */
    JsonNode finding(String topic, String check) {
        return awaitFindings(topic, check).getFirst();
    }

    private List<JsonNode> awaitFindings(String topic, String check) {
        List<JsonNode> found = new ArrayList<>();
        try {
            Await.until(check, Duration.ofSeconds(30), () -> found.addAll(findings(topic, check)));
        } catch (AssertionError never) {
            throw new AssertionError("No " + check + " in " + ask("all", topic), never);
        }
        return found;
    }

    /**
     * For trouble that takes too long to make. The check's own query must measure a smaller case of it on the
     * real server, and that very row must become a finding just when its figure is raised to the threshold.
     *
     * @param atLeast what the smaller case measures
     */
    void assertFoundFrom(String name, double atLeast, long threshold) {
        Map<String, String> environment =
                Map.of("HOME", session.sluice().home().toString(), Sluice.PASSWORD_VARIABLE, Server.PASSWORD);
        Config.Entry entry = ConfigLoader.load(new ConfigSource(null, null, environment, false))
                .connections()
                .getFirst();
        try (Store store = entry.plugin().open(entry.spec(), entry.password(), Wiring.JSON)) {
            Deadline deadline = new FixedDeadline("the server", Duration.ofMinutes(1));
            var _ = store.withCatalog(entry.spec(), null, false, deadline, catalog -> {
                Check check = catalog.healthChecks(entry.spec()).stream()
                        .filter(each -> each.name().equals(name))
                        .findFirst()
                        .orElseThrow();
                Value.Obj row = check.measure().get().stream()
                        .filter(each -> each.get(check.figure()) != null)
                        .max(Comparator.comparingDouble(check::figureOf))
                        .orElseThrow(() -> new AssertionError(name + " measured nothing"));

                assertThat(check.figureOf(row)).as("%s", row).isGreaterThanOrEqualTo(atLeast);
                assertThat(check.severityOf(Trees.with(row, check.figure(), Value.of(threshold - 1))))
                        .isEmpty();
                assertThat(check.severityOf(Trees.with(row, check.figure(), Value.of(threshold))))
                        .isPresent();
                return row;
            });
        }
    }

    /** Finds the trouble on just these tables, runs the fixes as the administrator, and finds it no more. */
    void mend(String topic, String check, String... tables) {
        List<JsonNode> findings = awaitFindings(topic, check);
        assertThat(findings)
                .extracting(finding -> finding.at("/measured/table").asString(""))
                .containsExactlyInAnyOrder(tables);
        findings.forEach(finding -> database.execute(finding.get("fix").asString()));
        Await.until(
                "the fix of " + check,
                Duration.ofSeconds(20),
                () -> findings(topic, check).isEmpty());
    }

    /** Runs a statement that will wait or take long, and closes its connection when it ends. */
    static CompletableFuture<String> inBackground(Database database, String... commands) {
        return CompletableFuture.supplyAsync(() -> database.execute(commands), Thread::startVirtualThread);
    }

    @Override
    public void close() {
        session.close();
    }
}
