package dev.sluice.adapter.sql;

import dev.sluice.adapter.common.link.ConnectFailure;
import dev.sluice.adapter.common.link.Dialer;
import dev.sluice.adapter.common.link.Route;
import dev.sluice.adapter.common.link.StateMarks;
import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Fault;
import dev.sluice.adapter.sql.session.Login;
import dev.sluice.adapter.sql.session.Options;
import dev.sluice.adapter.sql.session.Session;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.adapter.sql.wire.Wire;
import dev.sluice.application.port.out.Password;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Json;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Opens sessions: lends a vendor's driver a wire, and names the cause if it fails. */
final class SessionOpener {
    private static final Pattern ABOUT_TLS = Pattern.compile("(?i)ssl|tls");

    private final ConnectionSpec connection;
    private final Vendor vendor;
    private final Password password;
    private final Json json;
    private final Options options;
    private final Dialer dialer;

    SessionOpener(ConnectionSpec connection, Vendor vendor, Password password, Json json) {
        this.connection = connection;
        this.vendor = vendor;
        this.password = password;
        this.json = json;
        Endpoint endpoint = connection.endpoint();
        this.options = new Options(vendor, endpoint);
        List<Endpoint.Host> hosts =
                endpoint.hosts().isEmpty() ? List.of(new Endpoint.Host(endpoint.database(), null)) : endpoint.hosts();
        this.dialer = Dialer.inOrder(hosts.stream().flatMap(this::routesTo).toList(), password);
    }

    Session open(boolean writes) {
        return open(writes, false);
    }

    Connection openForStateStore() {
        return open(true, true).release();
    }

    void close() {
        dialer.close();
    }

    private Session open(boolean writes, boolean forStateStore) {
        return dialer.dial(route -> {
            Wire wire = new Wire(route);
            Login login = Login.over(wire, connection, options, password, writes, json);
            try {
                return wire.dial(() -> {
                    Session session = vendor.connect(login);
                    return forStateStore ? session : unlessStateStore(session);
                });
            } catch (SQLException e) {
                Refusal own = ConnectFailure.causeOf(e, Refusal.class);
                throw own != null ? own : explain(e, wire);
            } catch (Refusal own) {
                throw own;
            } catch (RuntimeException fault) {
                throw ConnectFailure.driverFailed(fault);
            }
        });
    }

    private Session unlessStateStore(Session session) throws SQLException {
        boolean mayServe = false;
        try {
            mayServe = !vendor.isStateStore(session);
        } finally {
            if (!mayServe) {
                session.connection().close();
            }
        }
        if (!mayServe) {
            throw StateMarks.refusal();
        }
        return session;
    }

    private Stream<Route> routesTo(Endpoint.Host host) {
        Route named = Route.to(connection, host, vendor.standardPort());
        Route route = new Route(
                host.name().startsWith("/") ? vendor.socketFile(host.name(), named.port()) : host.name(),
                named.port(),
                named.hostaddr(),
                named.tls(),
                options.connectTimeoutMs(connection.limits()),
                named.tunnel());
        return vendor.attempts(route.tls().mode()).stream().map(route::in);
    }

    private ConnectFailure explain(SQLException failure, Wire wire) {
        Route route = wire.route();
        Tls.Mode inUrl = connection.endpoint().tls().mode();
        Diagnosis diagnosis = vendor.diagnose(failure);
        if (diagnosis.fault() == Fault.LOGIN) {
            ConnectFailure rejected =
                    ConnectFailure.loginRejected(diagnosis.message() + " Check the user and the password.");
            // An account may be one that needs TLS, which allow tries next.
            return inUrl == Tls.Mode.ALLOW && !route.isEncrypted() ? rejected.as(ConnectFailure.Kind.ROUTE) : rejected;
        }
        if (wire.isCut()) {
            return ConnectFailure.silent().as(ConnectFailure.Kind.HOST);
        }
        boolean inTransit = ConnectFailure.causeOf(failure, IOException.class) != null
                || ConnectFailure.causeOf(failure, CertificateException.class) != null;
        ConnectFailure explained =
                inTransit ? ConnectFailure.of(failure, wire.reached()) : ConnectFailure.because(diagnosis.message());
        boolean tlsImposed = connection.tlsModeFor(new Endpoint.Host(route.host(), null)) != inUrl;
        return tlsImposed && ABOUT_TLS.matcher(explained.getMessage()).find()
                ? explained.withAdvice("A remote " + connection.env().label()
                        + " connection does not fall back to plain text. A person must turn on TLS on the server, or"
                        + " add sslmode=disable to the URL to send the password and the data in the clear.")
                : explained;
    }
}
