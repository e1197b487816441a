package dev.sluice.domain.connection;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A connection URL, taken apart and decoded. It holds no password.
 *
 * @param hosts empty for a file. A name that starts with a slash is a Unix socket, or PostgreSQL's folder for one.
 * @param srv whether the one host is a DNS name to look up, as in {@code mongodb+srv}
 * @param database the URL's path without its first slash: a database, a Redis database number or an HTTP path prefix.
 *     For a file, its absolute path. Empty if the URL has none.
 * @param hostaddr the address to connect to in place of the host, which stays the name that TLS checks
 * @param options the URL's remaining options, for the engine's adapter to apply or refuse
 * @param ssh the machine that the hosts are dialled from, if that is not this one
 */
public record Endpoint(
        Engine engine,
        List<Host> hosts,
        boolean srv,
        String database,
        @Nullable String user,
        Tls tls,
        @Nullable String hostaddr,
        Map<String, String> options,
        @Nullable SshHost ssh) {

    /** One that is dialled directly, as a URL alone describes it. */
    public Endpoint(
            Engine engine,
            List<Host> hosts,
            boolean srv,
            String database,
            @Nullable String user,
            Tls tls,
            @Nullable String hostaddr,
            Map<String, String> options) {
        this(engine, hosts, srv, database, user, tls, hostaddr, options, null);
    }

    /** An IPv6 address has no brackets here. The port is null where the URL gives none. */
    public record Host(String name, @Nullable Integer port) {
        public int portOr(int standard) {
            return port == null ? standard : port;
        }
    }

    /**
     * Whether the host is the machine that dials it: this one, or the SSH host. Only the spelling counts: what a name
     * resolves to can be forged.
     */
    public boolean isLocal(Host host) {
        return (hostaddr == null ? host.name() : hostaddr).matches("(?i)/.*|localhost|127(\\.\\d+){3}|::1|0(\\.0){3}");
    }

    public Endpoint withOptions(Map<String, String> others) {
        return new Endpoint(engine, hosts, srv, database, user, tls, hostaddr, others, ssh);
    }

    public Endpoint through(@Nullable SshHost other) {
        return new Endpoint(engine, hosts, srv, database, user, tls, hostaddr, options, other);
    }

    /**
     * What tells one URL's databases apart: {@code localhost} is another server behind each SSH host, and an alias
     * another host in each config. Empty without SSH.
     */
    public String via() {
        return ssh == null ? "" : " via " + ssh.destination() + " " + ssh.config();
    }

    @Override
    public String toString() {
        return engine.label() + " endpoint";
    }
}
