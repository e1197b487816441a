package dev.sluice.bootstrap.wiring;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.in.Connections;
import dev.sluice.application.port.in.Person;
import dev.sluice.application.port.in.ToolCalls;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.FollowedConfig;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Sluice that follows its config. Each change makes a new {@link Wiring}. A call keeps the one that it began on, which
 * is closed when its last call ends.
 */
public final class LiveWiring implements ToolCalls, AutoCloseable {
    private static final Duration WATCH_EVERY = Duration.ofMillis(500);
    private static final Duration INDEX_EVERY = Duration.ofSeconds(10);

    private final FollowedConfig followed;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

    /** How many hold each wiring that is open. Being the current one counts once. */
    private final Map<Wiring, Integer> holders = new HashMap<>();

    private volatile Wiring current;
    private long edition;

    /** Loads the config, or throws its mistakes. It connects to nothing. */
    public LiveWiring(ConfigSource source, Log log) {
        this(source, log, _ -> {});
    }

    /** The same, but no config comes into force that the check throws mistakes for. */
    public LiveWiring(ConfigSource source, Log log, Consumer<Config> check) {
        followed = new FollowedConfig(source, log, check);
        current = new Wiring(followed.inForce().config(), source, log);
        holders.put(current, 1);
    }

    /** Has the file take over whole, or throws its mistakes and keeps the last good config. */
    public void takeOver() {
        try {
            followed.takeOver();
        } finally {
            rewire();
        }
    }

    /** Lends the wiring of the config as it is now. Nothing of it may be kept. */
    public <T> T with(Function<Wiring, T> work) {
        catchUp();
        Wiring wiring = hold();
        try {
            return work.apply(wiring);
        } finally {
            release(wiring);
        }
    }

    /** The same, for work that has no result. */
    public void lend(Consumer<Wiring> work) {
        var _ = with(wiring -> {
            work.accept(wiring);
            return true;
        });
    }

    /** The config in force. */
    public Config config() {
        return current.config();
    }

    public Timekeeper time() {
        return current.time();
    }

    /** A write that a person approves while the config changes goes through the new pipeline, with their answer. */
    @Override
    public Answer answer(Request request, Caller caller) {
        long start = caller.arrivedNanos();
        Person person = caller.person();
        while (true) {
            long from = start;
            Person asked = person;
            AtomicReference<@Nullable Person> late = new AtomicReference<>();
            Answer answer = with(wiring -> caller.asIf(
                    from,
                    new WatchedApproval(asked, () -> isOutdated(wiring), late::set),
                    watched -> wiring.pipeline().answer(request, watched)));
            Person answered = late.get();
            if (answered == null) {
                return noted(answer, caller);
            }
            person = answered;
            start = time().nanos();
        }
    }

    @Override
    public Answer refuse(Tool tool, Refusal refusal, Caller caller) {
        return noted(with(wiring -> wiring.pipeline().refuse(tool, refusal, caller)), caller);
    }

    @Override
    public Connections connections() {
        return current.pipeline().connections();
    }

    @Override
    public void catchUp() {
        followed.catchUp();
        rewire();
    }

    @Override
    public void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /** Notices changes between calls too, so that a client hears of new tools. It runs until interrupted. */
    public void watch() {
        try {
            while (true) {
                Thread.sleep(WATCH_EVERY);
                followed.catchUpIfQuietFor(WATCH_EVERY);
                rewire();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** For a process that serves the console: indexes the trail as it grows, until the process ends. */
    public void keepTrailIndexed() {
        Thread.ofPlatform().name("index-trail").daemon().start(() -> {
            while (true) {
                // It uses only the folder, so it need not hold the wiring open.
                current.indexTrail();
                LockSupport.parkNanos(INDEX_EVERY.toNanos());
            }
        });
    }

    @Override
    public void close() {
        List<Wiring> open;
        synchronized (this) {
            open = List.copyOf(holders.keySet());
        }
        open.forEach(Wiring::close);
    }

    private boolean isOutdated(Wiring wiring) {
        catchUp();
        return !wiring.equals(current);
    }

    private Answer noted(Answer answer, Caller caller) {
        String note = followed.inForce().note();
        if (note == null) {
            return answer;
        }
        // A mistake may name a connection that is closed to them.
        return answer.noting(
                caller.identity().isLocal() ? note : "The server's config has changes that are not all in force yet.");
    }

    private void rewire() {
        Wiring old;
        synchronized (this) {
            old = current;
            FollowedConfig.InForce inForce = followed.inForce();
            if (inForce.edition() == edition) {
                return;
            }
            current = old.successor(inForce.config());
            edition = inForce.edition();
            holders.put(current, 1);
        }
        release(old);
        listeners.forEach(Runnable::run);
    }

    private synchronized Wiring hold() {
        holders.merge(current, 1, Integer::sum);
        return current;
    }

    private synchronized void release(Wiring wiring) {
        if (holders.merge(wiring, -1, Integer::sum) == 0) {
            holders.remove(wiring);
            // Closing a stalled connection can block.
            Thread.ofPlatform().name("retire").daemon().start(wiring::close);
        }
    }
}
