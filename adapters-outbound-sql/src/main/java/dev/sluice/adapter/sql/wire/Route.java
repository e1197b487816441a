package dev.sluice.adapter.sql.wire;

import dev.sluice.domain.connection.Tls;
import org.jspecify.annotations.Nullable;

/**
 * One way to reach a server.
 *
 * @param host the name that TLS checks, or the path of a Unix socket
 * @param hostaddr the address to connect to in its place
 */
public record Route(String host, int port, @Nullable String hostaddr, Tls tls, int timeoutMs) {
    public boolean isUnixSocket() {
        return host.startsWith("/") && hostaddr == null;
    }

    public String address() {
        return hostaddr == null ? host : hostaddr;
    }

    @Override
    public String toString() {
        return "route";
    }
}
