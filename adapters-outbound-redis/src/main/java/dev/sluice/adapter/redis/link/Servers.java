package dev.sluice.adapter.redis.link;

import dev.sluice.adapter.common.link.FixedDeadline;
import dev.sluice.adapter.common.link.ServerSlots;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Password;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.redis.Bytes;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The servers behind one connection: a single one, the master that Sentinel names, or a cluster's masters. */
public final class Servers {
    /** The URL option that makes its hosts Sentinels. */
    public static final String SENTINEL_MASTER = "sentinel_master";

    public static final String BEYOND_A_TUNNEL = "An SSH tunnel leads to one address, and a Redis cluster or Sentinel"
            + " sends its clients on to others. Name a single server, or use a VPN in place of ssh.";

    private static final int REDIS_PORT = 6379;
    private static final int SENTINEL_PORT = 26379;

    /** A failover or a new master need not break any link, so what was found is trusted only this long. */
    private static final Duration TRUSTED = Duration.ofSeconds(5);

    private static final Duration STOPPING = Duration.ofSeconds(10);

    private final Endpoint endpoint;
    private final LinkOpener opener;
    private final int poolSize;
    private final List<Address> seeds;
    private final @Nullable String sentinelMaster;
    private final Map<Address, LinkPool> pools = new ConcurrentHashMap<>();
    private volatile @Nullable Layout layout;
    private volatile boolean doubted;

    /** The host that last answered is asked first, so that a dead one does not cost its timeout again and again. */
    private volatile @Nullable Address informant;

    public Servers(ConnectionSpec connection, Password password) {
        this.endpoint = connection.endpoint();
        this.opener = new LinkOpener(connection, password);
        this.poolSize = connection.limits().maxConnections();
        this.sentinelMaster = connection.endpoint().options().get(SENTINEL_MASTER);
        int port = sentinelMaster == null ? REDIS_PORT : SENTINEL_PORT;
        this.seeds = connection.endpoint().hosts().stream()
                .map(host -> new Address(host.name(), host.portOr(port)))
                .toList();
    }

    public RedisSession session(int database, Deadline deadline) {
        return new RedisSession(this, database, deadline);
    }

    public void close() {
        pools.values().forEach(LinkPool::close);
        opener.close();
    }

    /**
     * Stops a script whose caller has gone, in the background. Redis hears this only once the script has run for its
     * busy-reply-threshold, and obeys only if the script has written nothing.
     *
     * @param kind SCRIPT or FUNCTION
     */
    public void stopScript(Address server, String kind) {
        Thread.startVirtualThread(() -> {
            Deadline deadline = new FixedDeadline("Redis", STOPPING);
            try {
                Link link = opener.open(server, 0, deadline);
                try {
                    ask(link, CommandWords.of(kind, "KILL"), deadline);
                } finally {
                    link.close();
                }
            } catch (Refusal unreachable) {
                // The caller has already been told that the outcome is unknown.
            }
        });
    }

    static Refusal onlyDatabaseZero() {
        return Code.BAD_ARGUMENT.refusal("A Redis cluster has only database 0. Give that as schema, or leave it out.");
    }

    Layout layout(int database, Deadline deadline) {
        Layout known = layout;

        if (known == null
                || doubted
                || (mayMove(known) && System.nanoTime() - known.foundNanos() > TRUSTED.toNanos())) {
            known = discover(known, database, deadline);
            layout = known;
            doubted = false;
        }
        if (known.cluster() && database != 0) {
            throw onlyDatabaseZero();
        }
        return known;
    }

    boolean mayMove(Layout known) {
        return known.cluster() || sentinelMaster != null;
    }

    /** After one link to a server has failed, its idle ones are not to be trusted, nor is its place in the layout. */
    void doubt(Address server) {
        doubted = true;
        pool(server).closeIdleLinks();
    }

    LinkPool pool(Address server) {
        return pools.computeIfAbsent(server, _ -> {
            List<Endpoint.Host> host = List.of(new Endpoint.Host(server.host(), server.port()));
            return new LinkPool(server, opener, poolSize, ServerSlots.of(endpoint, host, REDIS_PORT));
        });
    }

    private Layout discover(@Nullable Layout last, int database, Deadline deadline) {
        Set<Address> candidates = new LinkedHashSet<>();
        Optional.ofNullable(informant).ifPresent(candidates::add);
        if (last != null && last.cluster()) {
            candidates.addAll(last.masters());
        }
        candidates.addAll(seeds);
        Refusal failure = new ConnectionLost();
        for (Address candidate : candidates) {
            try {
                Layout found = sentinelMaster == null
                        ? askServer(candidate, database, deadline)
                        : askSentinel(candidate, sentinelMaster, deadline);
                informant = candidate;
                return found;
            } catch (Refusal refusal) {
                if (refusal.code() != Code.UNAVAILABLE) {
                    throw refusal;
                }
                failure = refusal;
            }
        }
        // With its Sentinels out of reach, a master that has given no cause for doubt still serves.
        if (last != null && !doubted) {
            return new Layout(last.cluster(), last.slots(), System.nanoTime());
        }
        throw failure;
    }

    private Layout askServer(Address server, int database, Deadline deadline) {
        Link link = pool(server).take(database, deadline);
        try {
            return switch (link.greeting.mode()) {
                case "cluster" -> Layout.ofCluster(server, ask(link, CommandWords.of("CLUSTER", "SLOTS"), deadline));
                case "sentinel" ->
                    throw Code.UNAVAILABLE.refusal(
                            "The URL names a Sentinel. Add ?" + SENTINEL_MASTER + "=NAME to reach its master.");
                default -> Layout.single(server);
            };
        } finally {
            pool(server).giveBack(link);
        }
    }

    private Layout askSentinel(Address sentinel, String master, Deadline deadline) {
        Link link = opener.openSentinel(sentinel, deadline);
        try {
            List<Reply> address = ask(link, CommandWords.of("SENTINEL", "GET-MASTER-ADDR-BY-NAME", master), deadline)
                    .items();
            if (address.size() != 2) {
                throw Code.UNAVAILABLE.refusal("Sentinel knows no master of the name in " + SENTINEL_MASTER + ".");
            }
            return Layout.single(sentinel.peer(
                    address.get(0).text(), Integer.parseInt(address.get(1).text())));
        } finally {
            link.close();
        }
    }

    private static Reply ask(Link link, List<Bytes> words, Deadline deadline) {
        return link.exchange(List.of(words), false, deadline).getFirst();
    }
}
