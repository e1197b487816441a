package dev.sluice.domain.connection;

import org.jspecify.annotations.Nullable;

/**
 * The machine that a database is reached from, as {@code ssh} names it. What is null here is left to ssh's config.
 *
 * @param host a name, an address or an alias from that config
 * @param config the absolute path of the file to read in place of the usual ones
 */
public record SshHost(
        @Nullable String user, Endpoint.Host host, @Nullable String config) {
    /** As the {@code ssh} key has it: {@code user@host:port}. */
    public String destination() {
        String name = host.name().contains(":") ? "[" + host.name() + "]" : host.name();
        return (user == null ? "" : user + "@") + name + (host.port() == null ? "" : ":" + host.port());
    }

    @Override
    public String toString() {
        return "SSH host";
    }
}
