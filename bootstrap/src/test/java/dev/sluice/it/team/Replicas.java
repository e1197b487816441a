package dev.sluice.it.team;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.identity.Identity;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Server;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** Two shared servers on one state store, a chat that they post to, and the console's ports as a third replica has them. */
final class Replicas implements AutoCloseable {
    final Database shop = Backend.POSTGRESQL.newDatabase();
    final Database state = Backend.POSTGRESQL.newDatabase();
    final FaultProxy toState = new FaultProxy(state.server());
    final FaultProxy toShop = new FaultProxy(shop.server());
    final List<String> posted = new CopyOnWriteArrayList<>();
    final Sluice sluice;
    final SharedServer first;
    final SharedServer second;
    final Wiring third;

    private final HttpServer chat = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Map<String, String> tokens = new HashMap<>();

    Replicas() throws IOException {
        chat.createContext("/", exchange -> {
            posted.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        chat.start();
        // Row-level security does not hold for the administrator.
        String role = shop.name() + "_app";
        shop.execute(
                "CREATE ROLE " + role + " LOGIN PASSWORD '" + Server.PASSWORD + "'",
                "CREATE TABLE notes (id int PRIMARY KEY, author text, body text, password text)",
                "INSERT INTO notes VALUES (1, 'token:ana', 'a', 'Planted-1'), (2, 'token:ben', 'b', 'Planted-2'), (3, 'token:ana', 'c', 'Planted-3')",
                "ALTER TABLE notes ENABLE ROW LEVEL SECURITY",
                "CREATE POLICY own ON notes USING (author = current_setting('sluice.user', true))",
                "CREATE TABLE cards AS SELECT * FROM notes",
                "ALTER TABLE cards ADD PRIMARY KEY (id)",
                "CREATE TABLE counters AS SELECT id, 0 AS n FROM generate_series(1, 30) id",
                "ALTER TABLE counters ADD PRIMARY KEY (id)",
                "GRANT ALL ON notes, cards, counters TO " + role);
        String config = SharedServer.TABLE + "auditors = [\"ida\"]\nnotify_url = \"${CHAT}\"\n"
                + "[state]\nurl = \"" + state.via(toState).url() + "?sslmode=disable\"\npassword = \"${"
                + Sluice.PASSWORD_VARIABLE + "}\"\n"
                + shop.via(toShop)
                        .config("live", "prod", "read", "insert", "update", "ddl")
                        .replace(Server.USER + "@", role + "@")
                + "who = [\"ana\", \"ben\"]\napprovers = [\"group:dba\"]\n"
                + shop.config("metered", "prod", "read") + "who = [\"ben\"]\nbudget = { queries = 40 }\n"
                + shop.config("payroll", "dev", "read", "update") + "who = [\"ben\"]\n"
                + shop.config("unshared", "dev", "read")
                + "[queries.wages]\nconnection = \"payroll\"\ndescription = \"Wages.\"\nquery = \"SELECT 1\"\n";
        String hook = "http://127.0.0.1:" + chat.getAddress().getPort() + "/hook";
        sluice = Sluice.with(config).env("CHAT", hook);
        first = new SharedServer(sluice);
        second = new SharedServer(sluice);
        ConfigSource source = new ConfigSource(
                sluice.write("third.toml", config),
                null,
                Map.of(
                        Sluice.PASSWORD_VARIABLE,
                        Server.PASSWORD,
                        "CHAT",
                        hook,
                        "HOME",
                        sluice.home().toString()),
                false);
        third = new Wiring(ConfigLoader.load(source), source, new TextLog(TextLog.Level.ERROR, System.err, null));
        for (String name : List.of("ana", "ben")) {
            tokens.put(name, third.state().tokens().add(name, List.of(), false));
        }
    }

    static Identity person(String name, String... groups) {
        return new Identity(name, Set.of(groups), Identity.Source.TOKEN);
    }

    String token(String name) {
        return tokens.get(name);
    }

    @Override
    public void close() {
        first.close();
        second.close();
        third.close();
        toState.close();
        toShop.close();
        chat.stop(0);
    }
}
