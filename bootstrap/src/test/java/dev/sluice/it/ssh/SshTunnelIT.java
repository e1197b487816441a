package dev.sluice.it.ssh;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Bastion;
import dev.sluice.testing.Certificates;
import dev.sluice.testing.Command;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import dev.sluice.testing.Session;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Real ssh, through a jump host to a bastion, and from there to a name that only the bastion knows. */
class SshTunnelIT {
    private static final Map<Backend, Database> DATABASES = new EnumMap<>(Backend.class);
    private static final int PERSONAL_FORWARD = Scratch.port();

    private static Bastion jump;
    private static Bastion bastion;
    private static FaultProxy silent;
    private static Server cluster;
    private static Server member;
    private static Path hosts;
    private static Path noKeys;
    private static Session session;

    @BeforeAll
    static void start() throws IOException {
        bastion = new Bastion();
        jump = new Bastion("PermitOpen 127.0.0.1:" + bastion.port());
        silent = new FaultProxy("127.0.0.1", bastion.port());
        silent.stall();
        noKeys = Files.createFile(Scratch.folder().resolve("known_hosts"));
        String trusting = "StrictHostKeyChecking no\nUserKnownHostsFile " + noKeys;
        hosts = bastion.config(
                jump.host("jump"),
                jump.host("new-jump", trusting),
                bastion.host(
                        "bastion",
                        "ProxyJump jump",
                        // What people have there for their own sessions.
                        "LocalForward 127.0.0.1:" + PERSONAL_FORWARD + " 127.0.0.1:" + bastion.port(),
                        "ControlMaster auto\nControlPersist yes\nControlPath " + noKeys.resolveSibling("master"),
                        "RequestTTY force\nRemoteCommand tmux\nForkAfterAuthentication yes\nLogLevel QUIET"),
                bastion.host("direct"),
                bastion.host("new", trusting),
                bastion.host("behind-new", "ProxyJump new-jump"),
                bastion.host("changed", "UserKnownHostsFile " + jump.knownHosts()));

        StringBuilder config = new StringBuilder("[limits]\nconnect_timeout_ms = 20000\ntimeout_ms = 50000\n");
        for (Backend backend : List.of(
                Backend.POSTGRESQL,
                Backend.MYSQL,
                Backend.MARIADB,
                Backend.REDIS,
                Backend.MONGODB,
                Backend.OPENSEARCH)) {
            DATABASES.put(backend, backend.newDatabase());
            config.append(through("bastion", backend.name(), DATABASES.get(backend), ""));
        }
        Database search = DATABASES.get(Backend.OPENSEARCH);
        search.execute("PUT /" + search.name() + "-empty {}");
        Database db = DATABASES.get(Backend.POSTGRESQL);
        for (String host : List.of("new", "behind-new", "changed", "jump")) {
            config.append(through(host, host, db, ""));
        }
        cluster = Backend.REDIS.start("--cluster-enabled", "yes", "--cluster-port", "" + Scratch.port());
        member = Backend.MONGODB.start("--replSet", "rs");
        member.database("admin").execute("{replSetInitiate: {}}");
        String verified = "?sslmode=verify-full&sslrootcert=" + Certificates.CA;
        String nowhere = "127.0.0.1:" + Scratch.port();
        config.append(through("stranger7@direct", "stranger", db, ""))
                .append(through("direct:" + Scratch.port(), "closed", db, ""))
                .append(through("direct:" + silent.port(), "silent", db, "")
                        + "limits = { connect_timeout_ms = 300 }\n")
                .append(through("direct", "misnamed", db, verified))
                .append(through("direct", "named", db, verified).replace(Bastion.INNER_NAME, "localhost"))
                .append(through("direct", "cluster", cluster.database("0"), ""))
                .append(through("direct", "member", member.database("shop"), ""))
                .append(through("direct", "one-member", member.database("shop"), "?directConnection=true"));
        DATABASES.forEach((backend, database) -> config.append(
                through("direct", backend + "-down", new Database(database.server(), database.name(), nowhere), "")));
        session = Sluice.with(config.toString()).serve();
    }

    @AfterAll
    static void stop() {
        session.close();
        cluster.close();
        member.close();
        silent.close();
        jump.close();
        bastion.close();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "REDIS", "MONGODB", "OPENSEARCH"})
    void opensAtFirstUseAndAgainOnceItHasEnded(Backend backend) {
        List<ProcessHandle> before = session.process().children().toList();
        read(backend, backend.name()).json();
        List<ProcessHandle> ssh = session.process()
                .children()
                .filter(child -> !before.contains(child))
                .toList();
        assertThat(ssh).hasSize(1);
        assertThatThrownBy(() -> new Socket(InetAddress.getLoopbackAddress(), PERSONAL_FORWARD).close())
                .isInstanceOf(ConnectException.class);

        ssh.getFirst().destroyForcibly();
        Await.until("ssh to end", () -> !ssh.getFirst().isAlive());

        read(backend, backend.name()).json();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB", "REDIS", "MONGODB", "OPENSEARCH"})
    void tellsAFailedDatabaseFromAFailedHop(Backend backend) {
        assertThat(read(backend, backend + "-down").refused("unavailable"))
                .contains("tunnel is open, but the SSH host cannot reach the database: Connection refused");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            new        | The SSH host has a host key that is not known
            behind-new | A jump host has a host key that is not known
            changed    | The SSH host has a host key other than the known one
            stranger   | The SSH host rejected the login
            closed     | The SSH host refused the connection
            silent     | did not log in within connect_timeout_ms
            jump       | does not allow forwarding
            misnamed   | certificate was not accepted
            """)
    void namesWhatFailedAndNoHost(String connection, String words) {
        assertThat(read(Backend.POSTGRESQL, connection).refused("unavailable"))
                .contains(words)
                .doesNotContain("127.0.0.1", Bastion.INNER_NAME, Bastion.USER, "stranger7", "/tmp");
        assertThat(noKeys).isEmptyFile();
    }

    @Test
    void checksTheDatabasesOwnName() {
        assertThat(read(Backend.POSTGRESQL, "named").json("rows")).isEqualTo("[[1]]");
    }

    @Test
    void refusesServersThatLeadOnToOthers() {
        assertThat(read(Backend.REDIS, "cluster").refused("unavailable")).contains("one address", "cluster");
        Await.until(
                "the member to be primary",
                () -> !read(Backend.MONGODB, "one-member").isError());
        assertThat(read(Backend.MONGODB, "member").refused("unavailable")).contains("directConnection=true");
    }

    @Test
    void doctorSaysWhichPartFailed() {
        Database db = DATABASES.get(Backend.POSTGRESQL);
        String config = through("behind-new", "hop", db, "")
                + through("direct", "database", new Database(db.server(), db.name(), "127.0.0.1:" + Scratch.port()), "")
                + through("direct", "plain", db, "?sslmode=disable");

        assertThat(Sluice.with(config).run("doctor").out())
                .containsSubsequence("Through SSH host behind-new", "database was not tried. A jump host")
                .contains("The SSH tunnel is open, but", "No TLS: beyond the SSH host");
    }

    @Test
    void endsWithAKilledSluiceAndKeepsItsSocketPrivate() throws IOException {
        Sluice sluice = Sluice.with(through("bastion", "shop", DATABASES.get(Backend.POSTGRESQL), ""));
        try (Session killed = sluice.serve()) {
            killed.call("db_query", "query", "SELECT 1").json();
            List<ProcessHandle> started = killed.process().descendants().toList();
            String[] arguments = killed.process()
                    .children()
                    .toList()
                    .getFirst()
                    .info()
                    .arguments()
                    .orElseThrow();
            Path folder = Path.of(arguments[1]).getParent();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                    .isEqualTo("rwx------");

            killed.process().toHandle().destroyForcibly();

            // One that has ended but is not yet reaped has no command.
            Await.until(
                    "both hops to end",
                    () -> started.stream().allMatch(one -> one.info().command().isEmpty()));
            assertThat(folder).doesNotExist();
        }
    }

    @Test
    void oneUrlBehindTwoHostsIsTwoDatabases() {
        Database db = DATABASES.get(Backend.POSTGRESQL);
        db.execute("CREATE TABLE t (id int PRIMARY KEY, n int)", "INSERT INTO t VALUES (1, 1)");
        Function<String, String> config =
                host -> db.config("stage", "staging", "read", "update") + Bastion.keys(host, hosts)
                        + db.config("live", "prod", "read", "update") + Bastion.keys(host, hosts)
                        + db.config("scarce", "dev", "read") + Bastion.keys(host, hosts) + "budget = { queries = 1 }\n";
        Sluice sluice = Sluice.with(config.apply("direct"));
        Path otherConfig = sluice.write("other.toml", config.apply("bastion"));
        String update = "UPDATE t SET n = 2 WHERE id = 1";
        try (Session one = sluice.serve();
                Session other = sluice.serve("--config", otherConfig.toString())) {
            String undo = one.call("db_write", "connection", "stage", "query", update)
                    .json()
                    .get("undo")
                    .asString();
            assertThat(other.call("db_write", "connection", "stage", "undo", undo)
                            .text())
                    .contains("another database");

            Function<Session, String> ticket =
                    asker -> asker.call("db_write_prod", "connection", "live", "query", update)
                            .refused("approval_required")
                            .replaceFirst("(?s).*sluice approve (\\w+).*", "$1");
            assertThat(ticket.apply(one)).isEqualTo(ticket.apply(one)).isNotEqualTo(ticket.apply(other));

            one.call("db_query", "connection", "scarce", "query", "SELECT 1").json();
            assertThat(one.call("db_query", "connection", "scarce", "query", "SELECT 1")
                            .code())
                    .startsWith("budget");
            other.call("db_query", "connection", "scarce", "query", "SELECT 1").json();
        }
    }

    @Test
    void aChangedConfigLeavesNoTunnelBehind() {
        Database db = DATABASES.get(Backend.POSTGRESQL);
        String config = "[state]\nurl = \"%s\"\npassword = \"${%s}\"\n"
                        .formatted(Backend.POSTGRESQL.newDatabase().url(), Sluice.PASSWORD_VARIABLE)
                + Bastion.keys("direct", hosts)
                + through("direct", "shop", db, "")
                + "budget = { queries = 100 }\n";
        Sluice sluice = Sluice.with(config);
        try (Session served = sluice.serve()) {
            served.call("db_query", "query", "SELECT 1").json();
            List<ProcessHandle> old = served.process().children().toList();
            assertThat(old).hasSize(2);

            sluice.write(".config/sluice/config.toml", config + "deny_tables = [\"secrets\"]\n");
            served.call("db_query", "query", "SELECT 1").json();

            Await.until(
                    "the old tunnels to end", () -> served.process().children().count() == 2);
        }
    }

    @Test
    void initWritesATunnelThatServes() {
        Database db = DATABASES.get(Backend.POSTGRESQL);
        Sluice sluice = Sluice.withoutConfig();
        sluice.write(".ssh/config", bastion.host("usual"));
        String url = db.url().replace("127.0.0.1", Bastion.INNER_NAME);
        Command.Result init = sluice.run(
                "init", "--url", url, "--env", "prod", "--password-env", Sluice.PASSWORD_VARIABLE, "--ssh", "usual");

        assertThat(init.orFail().out()).contains("Connected: ");
        try (Session served = sluice.serve()) {
            assertThat(served.call("db_query_prod", "query", "SELECT 1").json("rows"))
                    .isEqualTo("[[1]]");
        }
    }

    private static String through(String destination, String name, Database db, String options) {
        return db.config(name, "dev", "read")
                        .replace(db.url(), db.url().replace("127.0.0.1", Bastion.INNER_NAME) + options)
                + Bastion.keys(destination, hosts);
    }

    private static Answer read(Backend backend, String connection) {
        return switch (backend) {
            case REDIS -> session.call("db_query", "connection", connection, "query", "GET absent");
            case MONGODB -> session.call("db_schema", "connection", connection);
            case OPENSEARCH ->
                session.call(
                        "db_query",
                        "connection",
                        connection,
                        "query",
                        "{}",
                        "target",
                        DATABASES.get(backend).name() + "-empty");
            default -> session.call("db_query", "connection", connection, "query", "SELECT 1");
        };
    }
}
