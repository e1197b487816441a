package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.application.port.out.Password;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.secret.Secret;
import dev.sluice.domain.value.Json;
import java.util.Objects;
import java.util.Properties;

/** What a vendor needs to open one session. */
public record Login(
        ConnectionSpec connection,
        Options options,
        Wire wire,
        Secret password,
        Password source,
        boolean writes,
        Json json) {
    /** Servers get this much longer than a call, so that their own timeout is the backstop and not the rule. */
    private static final int SERVER_GRACE_MS = 500;

    /** Looks the password up now, so that a slow command does not use up the wire's time to connect. */
    public static Login over(
            Wire wire, ConnectionSpec connection, Options options, Password source, boolean writes, Json json) {
        Secret password = Objects.requireNonNullElse(source.get(), new Secret(""));
        return new Login(connection, options, wire, password, source, writes, json);
    }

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

    /** The same login over a wire of its own, with the latest password: a session outlives the token that opened it. */
    public Login again() {
        return over(new Wire(wire.route()), connection, options, source, writes, json);
    }
}
