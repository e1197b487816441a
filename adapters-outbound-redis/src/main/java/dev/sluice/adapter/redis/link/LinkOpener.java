package dev.sluice.adapter.redis.link;

import dev.sluice.adapter.common.link.ConnectFailure;
import dev.sluice.adapter.common.link.Dialer;
import dev.sluice.adapter.common.link.FixedDeadline;
import dev.sluice.adapter.common.link.Route;
import dev.sluice.adapter.common.link.Waiting;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Password;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Tls;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.redis.Bytes;
import dev.sluice.domain.secret.Secret;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Opens links: connects, logs in and selects the database. No link exists that has not passed all three. */
final class LinkOpener {
    /** A plain server does not refuse a TLS handshake: it waits for the end of the line. */
    private static final int TRIAL_HANDSHAKE_MILLIS = 1_000;

    private final ConnectionSpec connection;
    private final Password password;
    private final Map<Address, Dialer> dialers = new ConcurrentHashMap<>();

    LinkOpener(ConnectionSpec connection, Password password) {
        this.connection = connection;
        this.password = password;
    }

    Link open(Address address, int database, Deadline deadline) {
        return inTime(() -> dial(address, route -> greeted(route, database, true)), deadline);
    }

    /** Sentinels mostly have no password. One that asks gets the connection's. */
    Link openSentinel(Address address, Deadline deadline) {
        try {
            return inTime(() -> dial(address, this::greetedSentinel), deadline);
        } catch (ConnectFailure failure) {
            throw failure.is(ConnectFailure.Kind.LOGIN)
                    ? Code.UNAVAILABLE.refusal("Sentinel wants a login, and did not accept the connection's. A person"
                            + " must give Sentinel the same user and password as the master.")
                    : failure;
        }
    }

    void close() {
        dialers.values().forEach(Dialer::close);
    }

    /** Looking up a name or a password cannot be interrupted, so it happens on a thread that can be left behind. */
    private static Link inTime(Supplier<Link> dialling, Deadline deadline) {
        CompletableFuture<Link> link = CompletableFuture.supplyAsync(dialling, Thread::startVirtualThread);
        try {
            Waiting.untilDone(link, deadline);
        } catch (Refusal timeout) {
            var _ = link.thenAccept(Link::close);
            throw timeout;
        }
        if (link.isCompletedExceptionally() && link.exceptionNow() instanceof Refusal refusal) {
            throw refusal;
        }
        return link.join();
    }

    private Link dial(Address address, Dialer.Attempt<Link, RuntimeException> attempt) {
        Dialer dialer = dialers.computeIfAbsent(address, _ -> {
            Route route = Route.to(connection, new Endpoint.Host(address.host(), null), address.port());
            return Dialer.lastGoodFirst(
                    route.isUnixSocket() ? List.of(route.in(Tls.Mode.DISABLE)) : route.onAndOff(), password);
        });
        try {
            return dialer.dial(attempt);
        } catch (ConnectFailure failure) {
            // Nothing was sent but the handshake, so dialling again is safe.
            if (failure.is(ConnectFailure.Kind.HUNG_UP)) {
                return dialer.dial(attempt);
            }
            throw failure;
        }
    }

    private Link greetedSentinel(Route route) {
        try {
            return greeted(route, 0, false);
        } catch (ConnectFailure failure) {
            if (failure.is(ConnectFailure.Kind.LOGIN)) {
                return greeted(route, 0, true);
            }
            throw failure;
        }
    }

    private Link greeted(Route route, int database, boolean logsIn) {
        List<List<Bytes>> commands = new ArrayList<>();
        String user = logsIn ? connection.endpoint().user() : null;
        Secret secret = logsIn ? password.get() : null;
        String phrase = secret == null ? "" : secret.reveal();
        if (user != null && !user.isEmpty()) {
            commands.add(CommandWords.of("AUTH", user, phrase));
        } else if (!phrase.isEmpty()) {
            commands.add(CommandWords.of("AUTH", phrase));
        }
        int hello = commands.size();
        // Every account may say HELLO, whereas INFO is in the @dangerous category.
        commands.add(CommandWords.of("HELLO", 2, "SETNAME", "sluice"));
        if (database != 0) {
            commands.add(CommandWords.of("SELECT", database));
        }
        boolean trial = connection.endpoint().tls().mode() == Tls.Mode.PREFER;
        Link link = Lettuce.connect(
                route, database, trial ? Math.min(route.timeoutMs(), TRIAL_HANDSHAKE_MILLIS) : route.timeoutMs());
        try {
            List<Reply> replies = handshake(link, commands, route);
            checkLogin(replies.getFirst(), hello > 0);
            link.greeting = new Greeting(byName(replies.get(hello)), link.tlsProtocol());
            if (route.tunnel() != null && link.greeting.mode().matches("cluster|sentinel")) {
                throw Code.UNAVAILABLE.refusal(Servers.BEYOND_A_TUNNEL);
            }
            if (database != 0) {
                checkSelected(link, replies.getLast());
            }
            return link;
        } catch (Refusal refusal) {
            link.close();
            throw refusal;
        }
    }

    private static List<Reply> handshake(Link link, List<List<Bytes>> commands, Route route) {
        try {
            return link.exchange(commands, false, new FixedDeadline("Redis", Duration.ofMillis(route.timeoutMs())));
        } catch (ConnectionLost | ReplyTooLarge lost) {
            throw ConnectFailure.hungUp().withAdvice("A URL for TLS starts with rediss://.");
        } catch (Refusal timeout) {
            throw ConnectFailure.silent();
        }
    }

    private static void checkLogin(Reply first, boolean authenticated) {
        if (first.failedWith("NOAUTH")) {
            throw loginRejected("Redis wants a password, and the connection has none.");
        }
        if (first.failedWith("WRONGPASS")) {
            throw loginRejected("The user name or the password is wrong.");
        }
        // These texts are fixed. Any other error to AUTH may quote its arguments.
        if (first.failedWith("DENIED") || first.failedWith("ERR max number")) {
            throw Code.UNAVAILABLE.refusal(
                    ServerErrors.refusal(((Reply.Err) first).message()).getMessage());
        }
        if (authenticated && first instanceof Reply.Err) {
            throw loginRejected("Redis may have no password set.");
        }
    }

    private static void checkSelected(Link link, Reply reply) {
        if (link.greeting.mode().equals("cluster")) {
            throw Servers.onlyDatabaseZero();
        }
        if (reply.failedWith("BUSY")) {
            reply.orThrow();
        }
        if (!reply.equals(new Reply.Str(Bytes.of("OK")))) {
            String said = reply instanceof Reply.Err(String message) ? message : "no OK";
            throw Code.DATABASE_ERROR.refusal("Database " + link.database + " could not be selected (" + said
                    + "), so nothing ran. db_schema lists the databases that hold keys.");
        }
    }

    private static Map<String, String> byName(Reply hello) {
        Map<String, String> values = new HashMap<>();
        List<Reply> items = hello instanceof Reply.Arr(List<Reply> all) ? all : List.of();
        for (int i = 0; i + 1 < items.size(); i += 2) {
            values.put(items.get(i).text(), items.get(i + 1).text());
        }
        return values;
    }

    private static ConnectFailure loginRejected(String cause) {
        return ConnectFailure.loginRejected(cause + " A person must correct the connection's credentials.");
    }
}
