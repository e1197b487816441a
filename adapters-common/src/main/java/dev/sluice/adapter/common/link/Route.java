package dev.sluice.adapter.common.link;

import dev.sluice.adapter.common.ssh.LoopbackRelay;
import dev.sluice.adapter.common.tls.TlsMaterial;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Tls;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * One way to reach a server.
 *
 * @param host the name that TLS checks, or the path of a Unix socket
 * @param hostaddr the address to connect to in its place
 * @param tunnel what carries the link, in which case the address is as the SSH host sees it
 */
public record Route(
        String host,
        int port,
        @Nullable String hostaddr,
        Tls tls,
        int timeoutMs,
        @Nullable Tunnel tunnel) {
    /** {@code hostaddr} stands only for a host of the URL, and not for another member that a cluster names. */
    public static Route to(ConnectionSpec connection, Endpoint.Host host, int standardPort) {
        Endpoint endpoint = connection.endpoint();
        Tls tls = endpoint.tls();
        boolean inUrl = endpoint.hosts().stream().anyMatch(named -> named.name().equals(host.name()));
        return new Route(
                host.name(),
                host.portOr(standardPort),
                inUrl ? endpoint.hostaddr() : null,
                new Tls(connection.tlsModeFor(host), tls.rootCert(), tls.cert(), tls.key()),
                connection.limits().connectTimeoutMs(),
                endpoint.ssh() == null ? null : new Tunnel(endpoint.ssh()));
    }

    /** The modes to try in turn with a server that cannot negotiate TLS, so that each is plainly on or off. */
    public static List<Tls.Mode> onAndOff(Tls.Mode mode) {
        return switch (mode) {
            case ALLOW -> List.of(Tls.Mode.DISABLE, Tls.Mode.REQUIRE);
            case PREFER -> List.of(Tls.Mode.REQUIRE, Tls.Mode.DISABLE);
            case DISABLE, REQUIRE, VERIFY_CA, VERIFY_FULL -> List.of(mode);
        };
    }

    /** This route in each of those modes. {@code prefer} consults no authority, as a failure would lead to plain text. */
    public List<Route> onAndOff() {
        String rootCert = tls.verifiesIssuer() ? tls.rootCert() : null;
        return onAndOff(tls.mode()).stream().map(mode -> in(mode, rootCert)).toList();
    }

    public Route in(Tls.Mode mode) {
        return in(mode, tls.rootCert());
    }

    private Route in(Tls.Mode mode, @Nullable String rootCert) {
        return new Route(host, port, hostaddr, new Tls(mode, rootCert, tls.cert(), tls.key()), timeoutMs, tunnel);
    }

    public boolean isUnixSocket() {
        return host.startsWith("/") && hostaddr == null;
    }

    public boolean isEncrypted() {
        return tls.mode() != Tls.Mode.DISABLE;
    }

    /** The Unix socket to dial, if there is one: the server's, or the tunnel's, which no other user can open. */
    public @Nullable Path socketFile() {
        if (tunnel != null) {
            return tunnel.socket();
        }
        return isUnixSocket() ? Path.of(host) : null;
    }

    /** What to dial, with {@link #dialledPort}, where there is no {@link #socketFile} or a driver cannot use it. */
    public String address() {
        if (tunnel != null) {
            return LoopbackRelay.ADDRESS;
        }
        return hostaddr == null ? host : hostaddr;
    }

    public int dialledPort() {
        return tunnel == null ? port : tunnel.port();
    }

    /** Whether its tunnel has ended, and every link with it. */
    public boolean isCutOff() {
        return tunnel != null && !tunnel.isOpen();
    }

    /** Layers TLS over the socket. The handshake is left to the caller. */
    public SSLSocket secure(Socket plain) throws IOException {
        SSLSocket secure =
                (SSLSocket) new TlsMaterial(tls).context().getSocketFactory().createSocket(plain, peer(), port, true);
        secure.setSSLParameters(checkingName(secure.getSSLParameters()));
        return secure;
    }

    /** The same TLS, for a channel. */
    public SSLEngine tlsEngine() {
        SSLEngine engine = new TlsMaterial(tls).context().createSSLEngine(peer(), port);
        engine.setUseClientMode(true);
        engine.setSSLParameters(checkingName(engine.getSSLParameters()));
        return engine;
    }

    /** A host as a URL writes it, with brackets round an IPv6 address. */
    public static String inUrl(String host) {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    private String peer() {
        return isUnixSocket() ? "localhost" : host;
    }

    private static SSLParameters checkingName(SSLParameters parameters) {
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        return parameters;
    }

    @Override
    public String toString() {
        return "route";
    }
}
