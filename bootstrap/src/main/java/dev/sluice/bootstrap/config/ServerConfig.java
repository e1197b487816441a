package dev.sluice.bootstrap.config;

import dev.sluice.adapter.common.oidc.OidcSettings;
import dev.sluice.domain.identity.People;
import dev.sluice.domain.secret.Secret;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code [server]} says, which only {@code serve --http} uses.
 *
 * @param written whether the config has the table at all
 * @param port 0 takes any that is free
 * @param publicUrl the origin that people reach the server at, with no path
 */
public record ServerConfig(
        boolean written,
        String host,
        int port,
        @Nullable URI publicUrl,
        @Nullable Path tlsCert,
        @Nullable Path tlsKey,
        People auditors,
        @Nullable Secret notifyUrl,
        @Nullable OidcSettings oidc,
        int requestsPerMinute,
        int maxOpenCalls,
        int maxRequestKilobytes) {

    public static final ServerConfig STANDARD =
            new ServerConfig(false, "127.0.0.1", 8750, null, null, null, People.NOBODY, null, null, 1_200, 32, 1_024);

    /** Throws unless a server that started with these settings can take on the next ones as it runs. */
    public void requireNoRestartFor(ServerConfig next) {
        if (!fixedAtStart().equals(next.fixedAtStart())) {
            throw new ConfigException(List.of("[server]: only auditors, notify_url and the certificate can change while"
                    + " the server runs. Restart it for the rest."));
        }
    }

    private List<@Nullable Object> fixedAtStart() {
        return Arrays.asList(
                host, port, publicUrl, tlsCert == null, oidc, requestsPerMinute, maxOpenCalls, maxRequestKilobytes);
    }

    /** Where people reach the server, once it listens on this port. */
    public URI origin(int boundPort) {
        return publicUrl != null
                ? publicUrl
                : ServerReader.origin(URI.create((tlsCert == null ? "http://" : "https://") + host + ":" + boundPort));
    }

    /** Only {@code auditors} narrows while the server runs. The rest describes a listener that is already there. */
    ServerConfig and(ServerConfig newer) {
        return new ServerConfig(
                written,
                host,
                port,
                publicUrl,
                tlsCert,
                tlsKey,
                auditors.and(newer.auditors),
                notifyUrl,
                oidc,
                requestsPerMinute,
                maxOpenCalls,
                maxRequestKilobytes);
    }
}
