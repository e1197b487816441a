package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.secret.Secret;
import dev.sluice.domain.value.Json;
import java.util.Objects;
import java.util.Properties;

/** What a vendor needs to open one session. */
public record Login(ConnectionSpec connection, Options options, Wire wire, Secret password, boolean writes, Json json) {
    /** Servers get this much longer than a call, so that their own timeout is the backstop and not the rule. */
    private static final int SERVER_GRACE_MS = 500;

    public Endpoint endpoint() {
        return connection.endpoint();
    }

    public Tls.Mode tlsMode() {
        return wire.route().tls().mode();
    }

    /** When the server should give a statement up by itself, in case no cancellation can reach it. */
    public long serverTimeoutMs() {
        return (long) connection.limits().timeoutMs() + SERVER_GRACE_MS;
    }

    /** The same for an export. */
    public long serverExportTimeoutMs() {
        return (long) connection.limits().export().timeoutMs() + SERVER_GRACE_MS;
    }

    /** The driver properties that hold the user and the password. */
    public Properties credentials() {
        Properties properties = new Properties();
        properties.setProperty("user", Objects.requireNonNullElse(endpoint().user(), System.getProperty("user.name")));
        properties.setProperty("password", password.reveal());
        return properties;
    }

    /** The same login over a wire of its own. */
    public Login again() {
        return new Login(connection, options, new Wire(wire.route()), password, writes, json);
    }
}
