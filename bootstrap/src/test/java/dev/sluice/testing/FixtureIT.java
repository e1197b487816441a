package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The fixture's own promises, on which other tests' conclusions rest. */
class FixtureIT {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "PGBOUNCER", "MYSQL", "MARIADB", "SQLITE"})
    void eachDatabaseIsNew(Backend backend) {
        for (int i = 0; i < 2; i++) {
            assertThat(backend.newDatabase()
                            .execute(
                                    "CREATE TABLE t (a int, b int)",
                                    "INSERT INTO t VALUES (1, NULL)",
                                    "SELECT * FROM t"))
                    .isEqualTo("1|null");
        }
    }

    @Test
    void otherServersTakeCommands() {
        assertThat(Backend.REDIS.newDatabase().execute("RPUSH l a 'b c'", "LRANGE l 0 -1"))
                .isEqualTo("a\nb c");
        assertThat(Backend.MONGODB.newDatabase().execute("{insert: 'c', documents: [{}]}", "{count: 'c'}"))
                .contains("\"n\": 1");
    }

    @ParameterizedTest
    @EnumSource(names = {"OPENSEARCH", "ELASTICSEARCH"})
    void searchServersTakeRequests(Backend backend) {
        Database database = backend.newDatabase();
        String index = "/" + database.name();
        assertThat(database.execute("PUT " + index + "/_doc/1?refresh=true {\"a\":1}", "GET " + index + "/_count"))
                .contains("\"count\":1");
    }

    @Test
    void aKilledServerComesBackWithItsData() {
        try (Server server = Backend.POSTGRESQL.start()) {
            Database database = server.newDatabase();
            database.execute("CREATE TABLE t AS SELECT 7");
            server.kill();
            assertThatThrownBy(() -> database.execute("SELECT 1")).hasMessageContaining("refused");
            server.restart();
            assertThat(database.execute("TABLE t")).isEqualTo("7");
        }
    }

    @Test
    void theProxyCutsBeforeOrAfterTheServerSeesAPattern() throws IOException {
        Database database = Backend.REDIS.newDatabase();
        try (FaultProxy proxy = new FaultProxy(database.server())) {
            String command = "EVAL \"redis.call('select', " + database.name() + ") return redis.call('incr', 'n')\" 0";
            proxy.cutBefore("incr");
            assertThat(firstByteOfReply(proxy, command)).isEqualTo(-1);
            assertThat(database.execute("GET n")).isEqualTo("null");
            proxy.cutAfter("incr");
            assertThat(firstByteOfReply(proxy, command)).isEqualTo(-1);
            assertThat(database.execute("GET n")).isEqualTo("1");
            assertThat(firstByteOfReply(proxy, command)).isEqualTo(':');
        }
    }

    private static int firstByteOfReply(FaultProxy proxy, String command) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), proxy.port())) {
            socket.getOutputStream().write((command + "\r\n").getBytes(UTF_8));
            return socket.getInputStream().read();
        }
    }
}
