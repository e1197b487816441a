package dev.sluice.soak;

import dev.sluice.testing.Backend;
import dev.sluice.testing.Bastion;
import dev.sluice.testing.Database;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.Server;
import dev.sluice.testing.Sluice;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.locks.ReentrantLock;

/** One engine under test. Its connections go direct, through an SSH tunnel, and hastily through a proxy. */
final class Subject {
    /** Sluice's JVM is given a hosts file that points this name at the loopback address. */
    static final String HOST = "planted-host.test";

    static final String TUNNELLED = "-tunnelled";
    static final int HASTY_TIMEOUT_MS = 500;

    final Backend backend;
    final Speech speech;
    final Database database;
    final FaultProxy proxy;
    final Outages outages;

    /** Held while the proxy misbehaves for one call. */
    final ReentrantLock hastyTurn = new ReentrantLock();

    Subject(Backend backend) {
        this.backend = backend;
        speech = Speech.of(backend);
        Server server = backend.start(speech.serverArguments());
        database = server.newDatabase();
        database.execute(speech.setUp(backend).toArray(String[]::new));
        proxy = new FaultProxy(server);
        IO.println("%s is on port %d, and its proxy on %d.".formatted(name(), server.port(), proxy.port()));
        outages = new Outages(name(), server::kill, server::restart);
    }

    String name() {
        return backend.name().toLowerCase(Locale.ROOT);
    }

    String hasty() {
        return name() + "-hasty";
    }

    boolean hasServer() {
        return backend != Backend.SQLITE;
    }

    List<Route> routes(Outages bastion) {
        Route direct = new Route(this, name(), List.of(outages));
        return hasServer() ? List.of(direct, new Route(this, tunnelled(), List.of(outages, bastion))) : List.of(direct);
    }

    /** One table for each connection, to which more keys can be appended. */
    List<String> tables(String sshKeys) {
        int port = database.server().port();
        String direct = table(name(), HOST + ":" + port);
        String hasty =
                table(hasty(), HOST + ":" + proxy.port()) + "limits = { timeout_ms = " + HASTY_TIMEOUT_MS + " }\n";
        return hasServer()
                ? List.of(direct, hasty, table(tunnelled(), Bastion.INNER_NAME + ":" + port) + sshKeys)
                : List.of(direct, hasty);
    }

    private String tunnelled() {
        return name() + TUNNELLED;
    }

    private String table(String name, String address) {
        String[] access = speech.writes() ? new String[] {"read", "insert", "update"} : new String[] {"read"};
        Database planted = new Database(database.server(), database.name(), address);
        String table = planted.config(name, "dev", access).replace(planted.url(), planted.url() + speech.urlOptions())
                + (speech.writes() ? "undo_days = 1\n" : "");
        return speech == Speech.SQL
                ? table
                : table + "user = \"%s\"\npassword = \"${%s}\"\n".formatted(Server.USER, Sluice.PASSWORD_VARIABLE);
    }
}
