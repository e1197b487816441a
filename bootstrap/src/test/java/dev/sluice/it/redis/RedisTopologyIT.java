package dev.sluice.it.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Certificates;
import dev.sluice.testing.Database;
import dev.sluice.testing.LocalServer;
import dev.sluice.testing.Programs;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RedisTopologyIT {
    private final List<Server> servers = new ArrayList<>();

    @AfterEach
    void stop() {
        servers.forEach(Server::close);
    }

    @Test
    void routesOverACluster() {
        List<Database> nodes = cluster(false);
        try (Session session = Sluice.with(
                        Client.config("cluster", "redis://" + nodes.get(1).address()) + "undo_days = 1\n")
                .serve()) {
            Client redis = new Client(session, "cluster");
            List<String> keys = Client.numbered("k", 60);
            keys.forEach(key -> redis.write("SET " + key + " " + key).json());
            assertThat(nodes).allMatch(node -> !node.execute("DBSIZE").equals("0"));
            assertThat(redis.texts("keys", "query", "SCAN 0", "limit", 7)).hasSameElementsAs(keys);
            assertThat(redis.texts("reply", "query", "MGET " + String.join(" ", keys)))
                    .isEqualTo(keys);
            assertThat(redis.reply("DBSIZE")).isEqualTo("60");
            assertThat(redis.call("db_schema").text()).contains("\"keys\":60");
            assertThat(redis.write("DEL k1 k2").refused("database_error")).contains("{tag}");
            assertThat(redis.call("db_query", "query", "GET k1", "schema", "1").refused("bad_argument"))
                    .contains("database 0");

            // {b} is in slot 3300, on the first node. It moves to the third, and is used at each stage.
            Database from = nodes.getFirst();
            Database to = nodes.getLast();
            String toId = to.execute("CLUSTER MYID");
            redis.write("RPUSH {b} 1").json();
            to.execute("CLUSTER SETSLOT 3300 IMPORTING " + from.execute("CLUSTER MYID"));
            from.execute(
                    "CLUSTER SETSLOT 3300 MIGRATING " + toId,
                    "MIGRATE 127.0.0.1 " + to.server().port() + " {b} 0 5000");
            redis.write("RPUSH {b} 2").json();
            assertThat(redis.texts("items", "target", "{b}")).containsExactly("1", "2");
            nodes.reversed().forEach(node -> node.execute("CLUSTER SETSLOT 3300 NODE " + toId));
            redis.write("RPUSH {b} 3").json();
            redis.call(
                            "db_write",
                            "undo",
                            redis.write("DEL {b}").json().get("undo").asString())
                    .json();
            assertThat(redis.reply("LRANGE {b} 0 -1")).isEqualTo("[\"1\",\"2\",\"3\"]");
        }
    }

    @Test
    void bindsAnApprovalOnACluster() {
        List<Database> nodes = cluster(false);
        // {b} is on the first node.
        Database holder = nodes.getFirst();
        holder.execute("RPUSH {b}1 a b", "SADD {b}2 a");
        String config =
                Client.config("cluster", "redis://" + nodes.get(1).address()).replace("\"dev\"", "\"prod\"");
        try (Session session = Sluice.with(config)
                .onElicitation(request -> {
                    holder.execute(request.message().contains("DEL") ? "SADD {b}2 late" : "RPUSH {b}1 late");
                    return new ElicitResult(ElicitResult.Action.ACCEPT, Map.of("approve", true));
                })
                .serve()) {
            assertThat(session.call("db_write_prod", "query", "LPOP {b}1").text())
                    .contains("\"reply\":\"a\"")
                    .doesNotContain("just before");
            session.call("db_write_prod", "query", "DEL {b}1 {b}2").refused("rows_changed");
            assertThat(holder.execute("EXISTS {b}1 {b}2")).isEqualTo("2");
        }
    }

    @Test
    void reachesEveryMasterOverTls() {
        List<Database> nodes = cluster(true);
        String url = "rediss://localhost:" + tlsPort(nodes.getFirst()) + "?sslrootcert=" + Certificates.CA + "&sslcert="
                + Certificates.CLIENT.cert() + "&sslkey=" + Certificates.CLIENT.key();
        try (Session session = Sluice.with(Client.config("cluster", url)).serve()) {
            Client redis = new Client(session, "cluster");
            List<String> keys = Client.numbered("k", 20);
            keys.forEach(key -> redis.write("SET " + key + " 1").json());
            assertThat(nodes).allMatch(node -> !node.execute("DBSIZE").equals("0"));
            assertThat(redis.texts("keys", "query", "SCAN 0")).hasSameElementsAs(keys);
        }
    }

    @Test
    void logsInToASentinelThatAsks() {
        Server master = start("--requirepass", Server.PASSWORD);
        try (LocalServer sentinel = new LocalServer()) {
            Path file = sentinel.write("sentinel.conf", """
                    bind 127.0.0.1
                    port %d
                    requirepass "%3$s"
                    sentinel monitor main 127.0.0.1 %d 1
                    sentinel auth-pass main "%3$s"
                    """.formatted(sentinel.port(), master.port(), Server.PASSWORD));
            sentinel.start(Programs.find("redis-server"), file, "--sentinel");
            Await.until("Sentinel", () -> sentinel.output().contains("+monitor"));
            String url = "redis://127.0.0.1:" + sentinel.port() + "?sentinel_master=main";
            String config = Client.config("none", url) + Client.config("main", url) + "password = \"${"
                    + Sluice.PASSWORD_VARIABLE + "}\"\n";
            try (Session session = Sluice.with(config).serve()) {
                assertThat(new Client(session, "main").write("INCR a").json("reply"))
                        .isEqualTo("1");
                assertThat(new Client(session, "none").query("PING").refused("unavailable"))
                        .contains("Sentinel wants a login");
            }
        }
    }

    @Test
    void followsSentinelToANewMaster() {
        Server master = start("--repl-diskless-sync-delay", "0");
        Server replica = start("--replicaof", "127.0.0.1", "" + master.port());
        master.database("2").execute("SET a 1");
        Await.until("the replica", () -> replica.database("2").execute("GET a").equals("1"));
        try (LocalServer sentinel = new LocalServer()) {
            Path file = sentinel.write("sentinel.conf", """
                    bind 127.0.0.1
                    port %d
                    sentinel monitor main 127.0.0.1 %d 1
                    sentinel down-after-milliseconds main 1000
                    sentinel failover-timeout main 3000
                    """.formatted(sentinel.port(), master.port()));
            sentinel.start(Programs.find("redis-server"), file, "--sentinel");
            Await.until("Sentinel to see the replica", () -> sentinel.output().contains("+slave"));
            try (Server down = Backend.REDIS.start()) {
                down.kill();
                String url = "redis://" + down.address() + ",127.0.0.1:" + sentinel.port() + "/2";
                failOver(master, replica, url);
            }
        }
    }

    private static void failOver(Server master, Server replica, String url) {
        String config = Client.config("main", url + "?sentinel_master=main")
                + Client.config("misnamed", url + "?sentinel_master=other")
                + Client.config("unnamed", url.replace("/2", ""));
        try (Session session = Sluice.with(config).serve()) {
            Client redis = new Client(session, "main");
            assertThat(redis.reply("GET a")).isEqualTo("\"1\"");
            assertThat(new Client(session, "misnamed").query("PING").refused("unavailable"))
                    .contains("sentinel_master");
            assertThat(new Client(session, "unnamed").query("PING").refused("unavailable"))
                    .contains("sentinel_master");
            master.kill();
            Await.until("the new master", () -> !redis.query("GET a").isError());
            redis.write("INCR a").json();
            assertThat(replica.database("2").execute("GET a")).isEqualTo("2");
        }
    }

    private List<Database> cluster(boolean tls) {
        List<Database> nodes = new ArrayList<>();
        List<String> slots = List.of("0 5460", "5461 10922", "10923 16383");
        for (int i = 0; i < slots.size(); i++) {
            int bus = Scratch.port();
            List<String> arguments = new ArrayList<>(List.of("--cluster-enabled", "yes", "--cluster-port", "" + bus));
            if (tls) {
                arguments.addAll(List.of(
                        "--tls-cluster", "yes",
                        "--tls-port", "" + Scratch.port(),
                        "--tls-cert-file", Certificates.SERVER.cert().toString(),
                        "--tls-key-file", Certificates.SERVER.key().toString(),
                        "--tls-client-cert-file", Certificates.CLIENT.cert().toString(),
                        "--tls-client-key-file", Certificates.CLIENT.key().toString(),
                        "--tls-ca-cert-file", Certificates.CA.toString()));
            }
            Database node = start(arguments.toArray(String[]::new)).database("0");
            node.execute("CLUSTER SET-CONFIG-EPOCH " + (i + 1), "CLUSTER ADDSLOTSRANGE " + slots.get(i));
            String port = tls ? tlsPort(node) : "" + node.server().port();
            nodes.forEach(earlier -> earlier.execute("CLUSTER MEET 127.0.0.1 " + port + " " + bus));
            nodes.add(node);
        }
        Await.until(
                "the cluster",
                () -> nodes.stream()
                        .allMatch(node -> node.execute("CLUSTER INFO").contains("cluster_state:ok")));
        return nodes;
    }

    private static String tlsPort(Database node) {
        return node.execute("CONFIG GET tls-port").lines().toList().getLast();
    }

    private Server start(String... arguments) {
        servers.add(Backend.REDIS.start(arguments));
        return servers.getLast();
    }
}
