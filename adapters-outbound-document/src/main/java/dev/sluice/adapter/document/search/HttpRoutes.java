package dev.sluice.adapter.document.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.link.Dialer;
import dev.sluice.adapter.common.link.Route;
import dev.sluice.adapter.common.tls.NamedPeerContext;
import dev.sluice.adapter.common.tls.TlsMaterial;
import dev.sluice.application.port.out.Password;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** The HTTP client of one connection, and the URL of a request over each of its routes. */
final class HttpRoutes implements AutoCloseable {
    private static final int STANDARD_PORT = 9200;

    static {
        // Through hostaddr or a tunnel, a proxy still routes by the host's name. The client reads this once, as it
        // loads.
        System.setProperty("jdk.httpclient.allowRestrictedHeaders", "host");
    }

    final Dialer dialer;

    private final String prefix;
    private final HttpClient.Builder clients;
    private volatile HttpClient client;

    HttpRoutes(ConnectionSpec connection, Password password) {
        Endpoint endpoint = connection.endpoint();
        dialer = Dialer.lastGoodFirst(
                endpoint.hosts().stream()
                        .flatMap(host -> Route.to(connection, host, STANDARD_PORT).onAndOff().stream())
                        .toList(),
                password);
        prefix = Stream.of(endpoint.database().split("/", -1))
                .filter(segment -> !segment.isEmpty())
                .map(segment -> "/" + encode(segment))
                .collect(Collectors.joining());
        SSLContext direct = new TlsMaterial(endpoint.tls()).context();
        SSLContext tls = isRedirected(endpoint)
                ? NamedPeerContext.of(direct, endpoint.hosts().getFirst().name())
                : direct;
        clients = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(Duration.ofMillis(connection.limits().connectTimeoutMs()))
                .sslContext(tls)
                .sslParameters(parameters(endpoint, tls));
        client = clients.build();
    }

    /** A request's path, in which the target stays one segment whatever it holds. */
    static String path(String target, String rest) {
        return "/" + encode(target) + rest;
    }

    private static String encode(String segment) {
        return URLEncoder.encode(segment, UTF_8).replace("+", "%20").replace("%2C", ",");
    }

    HttpRequest.Builder request(Route route, String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create((route.isEncrypted() ? "https://" : "http://")
                + Route.inUrl(route.address()) + ":" + route.dialledPort() + prefix + path));
        return route.hostaddr() == null && route.tunnel() == null
                ? request
                : request.header("Host", Route.inUrl(route.host()) + ":" + route.port());
    }

    HttpClient client() {
        return client;
    }

    /** A client cannot be told to drop its idle links, so another takes its place. Requests under way finish. */
    synchronized void replace(HttpClient doubted) {
        if (doubted.equals(client)) {
            client = clients.build();
            doubted.shutdown();
        }
    }

    @Override
    public void close() {
        client.shutdownNow();
        dialer.close();
    }

    private static boolean isRedirected(Endpoint endpoint) {
        return endpoint.hostaddr() != null || endpoint.ssh() != null;
    }

    /** To an address, the client sends no name as SNI by itself. */
    private static SSLParameters parameters(Endpoint endpoint, SSLContext tls) {
        SSLParameters parameters = tls.getDefaultSSLParameters();
        String host = endpoint.hosts().getFirst().name();
        if (isRedirected(endpoint) && !host.contains(":")) {
            parameters.setServerNames(List.of(new SNIHostName(host)));
        }
        return parameters;
    }
}
