package dev.sluice.bench;

import dev.sluice.testing.Database;
import dev.sluice.testing.Server;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A server in the comparison: how to start it, and how to ask it things.
 *
 * @param search the call that finds columns by name; null where the server offers none
 */
record Contender(
        String name,
        Supplier<ProcessBuilder> process,
        Function<String, Call> query,
        @Nullable Function<String, Call> search) {
    static final String BARE = "Bare Java";

    record Call(String tool, Map<String, ?> arguments) {
        byte[] on(Wire wire) {
            return wire.call(tool, arguments);
        }
    }

    /** Sluice, the bare server, and then the peers. TLS is off for all, since their defaults differ. */
    static List<Contender> all(Path cache, Database database) throws IOException {
        Contender sluice = sluice(cache, database);
        Contender bare = new Contender(BARE, BareBuild.like(sluice.process().get(), database), sluice.query(), null);
        return List.of(
                sluice, bare, dbHub(cache, database), toolbox(cache, database), reference(cache, plainUrl(database)));
    }

    /** Every safeguard is on. Only max_chars is raised, so that a thousand rows fit, as they do for the peers. */
    static Contender sluice(Path cache, Database database) {
        Sluice sluice =
                installed(cache, "[limits]\ndefault_rows = 1000\nmax_chars = 1000000\n" + withoutTls(database, "shop"));
        return new Contender(
                "Sluice",
                sluice::process,
                sql -> new Call("db_query", Map.of("query", sql)),
                name -> new Call("db_schema", Map.of("search", name)));
    }

    static String withoutTls(Database database, String connection) {
        return database.config(connection, "dev", "read").replace(database.url(), database.url() + "?sslmode=disable");
    }

    static Sluice installed(Path cache, String config) {
        return Sluice.with(config)
                .command(cache.resolve("sluice/bin/sluice"))
                .env("SLUICE_JAVA_OPTS", System.getenv("SLUICE_JAVA_OPTS"));
    }

    static Contender dbHub(Path cache, Database database) {
        Path config = Sluice.withoutConfig().write("dbhub.toml", """
                [[sources]]
                id = "shop"
                dsn = "%s"
                [[tools]]
                name = "execute_sql"
                source = "shop"
                readonly = true
                max_rows = 1000
                [[tools]]
                name = "search_objects"
                source = "shop"
                """.formatted(plainUrl(database)));
        return new Contender(
                "DBHub",
                () -> node(cache, "dbhub", "--transport", "stdio", "--config", config.toString()),
                Contender::executeSql,
                name -> new Call("search_objects", Map.of("object_type", "column", "pattern", "%" + name + "%")));
    }

    static Contender toolbox(Path cache, Database database) {
        String platform = System.getProperty("os.arch").equals("amd64") ? "linux-x64" : "linux-arm64";
        Path binary = cache.resolve("node_modules/@toolbox-sdk/server-" + platform + "/bin/toolbox");
        URI url = URI.create(database.url());
        String engine = url.getScheme().startsWith("postgres") ? "postgres" : "mysql";
        String prefix = engine.toUpperCase(Locale.ROOT);
        return new Contender(
                "Toolbox",
                () -> {
                    ProcessBuilder process = new ProcessBuilder(
                            binary.toString(), "--stdio", "--prebuilt", engine, "--disable-version-check");
                    process.environment()
                            .putAll(Map.of(
                                    prefix + "_HOST",
                                    url.getHost(),
                                    prefix + "_PORT",
                                    String.valueOf(url.getPort()),
                                    prefix + "_DATABASE",
                                    database.name(),
                                    prefix + "_USER",
                                    Server.USER,
                                    prefix + "_PASSWORD",
                                    Server.PASSWORD,
                                    "PGSSLMODE",
                                    "disable"));
                    return process;
                },
                Contender::executeSql,
                null);
    }

    private static Contender reference(Path cache, String url) {
        return new Contender(
                "server-postgres",
                () -> node(cache, "mcp-server-postgres", url),
                sql -> new Call("query", Map.of("sql", sql)),
                null);
    }

    private static String plainUrl(Database database) {
        return database.url().replace("@", ":" + Server.PASSWORD + "@") + "?sslmode=disable";
    }

    static Call executeSql(String sql) {
        return new Call("execute_sql", Map.of("sql", sql));
    }

    private static ProcessBuilder node(Path cache, String program, String... arguments) {
        ProcessBuilder process = new ProcessBuilder(
                cache.resolve("node/bin/node").toString(),
                cache.resolve("node_modules/.bin/" + program).toString());
        process.command().addAll(List.of(arguments));
        return process;
    }
}
