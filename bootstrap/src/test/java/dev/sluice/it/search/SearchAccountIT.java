package dev.sluice.it.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Elasticsearch with its security on. Every account gets the anonymous user's roles, so the set-up's is then taken away. */
class SearchAccountIT {
    private static final String PASSWORD = "password = \"${" + Sluice.PASSWORD_VARIABLE + "}\"";

    private static final String ROLE = "PUT /_security/role/sluice_read ";

    private static Server server;
    private static Database db;
    private static Sluice sluice;
    private static String advice;

    @BeforeAll
    static void start() {
        server = Backend.ELASTICSEARCH.start(
                "-Expack.security.enabled=true",
                "-Expack.security.authc.anonymous.roles=remote_monitoring_collector,setup",
                "-Eresource.reload.interval.high=200ms");
        db = server.newDatabase();
        server.local()
                .write("config/roles.yml", "setup: {cluster: [all], indices: [{names: ['*'], privileges: [all]}]}");
        Await.until("the role to be given", SearchAccountIT::maySetUp);
        db.execute("PUT /books/_doc/1?refresh=true {\"title\":\"Tides\"}");
        // The test distribution cannot make the index that holds users and API keys, so these are in files.
        server.local()
                .prepare("bin/elasticsearch-users", "useradd", "owner", "-p", Server.PASSWORD, "-r", "superuser")
                .prepare("bin/elasticsearch-users", "useradd", "reader", "-p", Server.PASSWORD, "-r", "sluice_read");
        sluice = Sluice.with(connection("wrong", "planteduser@", PASSWORD)
                + connection("owned", "owner@", PASSWORD)
                + connection("least", "reader@", PASSWORD));
        advice = sluice.run("doctor", "owned").out();
        assertThat(advice).contains(ROLE);
        String role = advice.substring(advice.indexOf(ROLE) + ROLE.length())
                .lines()
                .findFirst()
                .orElseThrow();
        server.local().write("config/roles.yml", "sluice_read: " + role);
        Await.until("the role to be taken away", () -> !maySetUp());
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theRoleThatDoctorPrintsReadsAndAWrongPasswordIsNotShown() {
        try (Session session = sluice.serve()) {
            assertThat(session.call("db_query", "connection", "least", "target", "books")
                            .json("documents"))
                    .contains("Tides");
            assertThat(session.call("db_query", "connection", "least", "target", "books", "explain", true)
                            .json("plan"))
                    .contains("*:*");
            assertThat(session.call("db_schema", "connection", "least").json("tables"))
                    .contains("books");
            String rejected = session.call("db_query", "connection", "wrong", "target", "books")
                    .refused("unavailable");

            assertThat(rejected + session.traces()).contains("401").doesNotContain("planteduser", Server.PASSWORD);
        }
    }

    @Test
    void doctorNamesWhatAnAccountHoldsBeyondReading() {
        assertThat(advice).contains("Elasticsearch", "all on *", "all on the cluster");
    }

    @Test
    void verifySaysWhichLayerStopsAWriteAndChangesNothing() {
        String state =
                "GET /_stats/docs,indexing?filter_path=indices.*.primaries.docs.count,indices.books.primaries.indexing.*_total";
        String before = db.execute(state);

        assertThat(sluice.run("verify", "owned").out())
                .contains("guard is the one layer")
                .doesNotContain("unauthorized");
        assertThat(sluice.run("verify", "least").out())
                .contains("unauthorized")
                .doesNotContain("guard is the one layer");
        assertThat(db.execute(state)).isEqualTo(before);
    }

    private static boolean maySetUp() {
        return db.execute("GET /_security/user/_privileges").contains("\"all\"");
    }

    private static String connection(String name, String user, String secret) {
        return "[connections.%s]\nurl = \"elasticsearch://%s%s\"\n%s\nenv = \"dev\"\naccess = [\"read\"]\n"
                .formatted(name, user, server.address(), secret);
    }
}
