package dev.sluice.testing;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** Db2 takes minutes to make a database, so a test's "database" is a schema. */
final class Db2Recipe implements JdbcRecipe {
    /** IBM's image starts only under its licence, which is for a person to accept. */
    private static final String LICENSE = "SLUICE_TEST_DB2_LICENSE";

    @Override
    public void start(LocalServer local, List<String> arguments) {
        Programs.skip("Db2 needs a Docker engine, and " + LICENSE + "=accept");
    }

    @Override
    public Optional<GenericContainer<?>> container() {
        if (!"accept".equals(System.getenv(LICENSE))) {
            return Optional.empty();
        }
        GenericContainer<?> container = new GenericContainer<>("icr.io/db2_community/db2:12.1.2.0");
        return Optional.of(container
                .withEnv(Map.of(
                        "LICENSE",
                        "accept",
                        "DB2INSTANCE",
                        Server.USER,
                        "DB2INST1_PASSWORD",
                        Server.PASSWORD,
                        "DBNAME",
                        "test",
                        "ARCHIVE_LOGS",
                        "false",
                        "AUTOCONFIG",
                        "false"))
                .withPrivilegedMode(true)
                .waitingFor(Wait.forLogMessage(".*Setup has completed\\..*", 1))
                .withExposedPorts(50000));
    }

    @Override
    public String create(Server server, int number) {
        execute(server, systemDatabase(), List.of("CREATE SCHEMA TEST" + number));
        return "TEST" + number;
    }

    @Override
    public String url(String address, String database) {
        return "db2://" + Server.USER + "@" + address + "/test?currentSchema=" + database;
    }

    @Override
    public String jdbcUrl(String address, String database) {
        return "jdbc:db2://" + address + "/test:currentSchema=" + database + ";";
    }

    @Override
    public String systemDatabase() {
        return "SYSIBM";
    }
}
