package dev.sluice.adapter.common.link;

import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Password;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Tries a connection's routes in turn, as libpq would. If the login is rejected, it starts again once with a fresh
 * password, since tokens expire and passwords rotate. An engine supplies only the attempt on one route.
 */
public final class Dialer {
    private final List<Route> routes;
    private final Password password;
    private final boolean remembers;
    private volatile @Nullable Route lastGood;

    public interface Attempt<T, X extends Exception> {
        /** A {@link ConnectFailure} passes the route over. Any other failure ends the search. */
        T over(Route route) throws X;
    }

    private Dialer(List<Route> routes, Password password, boolean remembers) {
        this.routes = List.copyOf(routes);
        this.password = password;
        this.remembers = remembers;
    }

    /** Always starts from the first route. */
    public static Dialer inOrder(List<Route> routes, Password password) {
        return new Dialer(routes, password, false);
    }

    /** Starts from the route that last worked, so that a dead one does not cost its timeout again and again. */
    public static Dialer lastGoodFirst(List<Route> routes, Password password) {
        return new Dialer(routes, password, true);
    }

    public <T, X extends Exception> T dial(Attempt<T, X> attempt) throws X {
        // Each step has its own timeout.
        return dial(attempt, new FixedDeadline("The database", Duration.ofDays(1)));
    }

    /** For a call that dials on its own thread, and so may wait for a tunnel only until its deadline. */
    public <T, X extends Exception> T dial(Attempt<T, X> attempt, Deadline deadline) throws X {
        try {
            return firstThatWorks(attempt, deadline);
        } catch (ConnectFailure failure) {
            if (failure.is(ConnectFailure.Kind.LOGIN) && password.rejected()) {
                return firstThatWorks(attempt, deadline);
            }
            throw failure;
        }
    }

    /** Ends the tunnel, if there is one. */
    public void close() {
        Optional.ofNullable(routes.getFirst().tunnel()).ifPresent(Tunnel::close);
    }

    /** Null until a route has worked, and for a dialer that goes {@link #inOrder}. */
    public @Nullable Route lastGood() {
        return lastGood;
    }

    private <T, X extends Exception> T firstThatWorks(Attempt<T, X> attempt, Deadline deadline) throws X {
        Route favourite = lastGood;
        Deque<Route> left = new ArrayDeque<>(routes);
        if (favourite != null && left.remove(favourite)) {
            left.addFirst(favourite);
        }
        List<ConnectFailure> failures = new ArrayList<>();
        while (!left.isEmpty()) {
            Route route = left.removeFirst();
            try {
                Tunnel tunnel = route.tunnel();
                T link = tunnel == null ? attempt.over(route) : tunnel.carry(route, attempt, deadline);
                lastGood = remembers ? route : null;
                return link;
            } catch (ConnectFailure failure) {
                if (failure.is(ConnectFailure.Kind.LOGIN)) {
                    throw failure;
                }
                if (failure.is(ConnectFailure.Kind.HOST)) {
                    left.removeIf(other -> other.host().equals(route.host()) && other.port() == route.port());
                }
                failures.add(failure);
            }
        }
        // What became of the route that used to work says more than the failures of those that never did.
        throw favourite == null ? failures.getLast() : failures.getFirst();
    }
}
