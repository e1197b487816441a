package dev.sluice.adapter.common.link;

import dev.sluice.adapter.common.ssh.LoopbackRelay;
import dev.sluice.adapter.common.ssh.SshProcess;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.connection.SshHost;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The SSH tunnel of one connection. Only dialling opens it, the first time and after ssh has ended, so a bastion that
 * rejects the login is not tried again until somebody calls.
 */
public final class Tunnel {
    private static final int DYING_MILLIS = 100;

    private final SshHost ssh;
    private @Nullable CompletableFuture<SshProcess> opening;
    private volatile @Nullable SshProcess latest;
    private @Nullable LoopbackRelay relay;
    private boolean closed;

    Tunnel(SshHost ssh) {
        this.ssh = ssh;
    }

    /** The file that each login reads anew. */
    public static Path configOf(SshHost ssh) {
        return SshProcess.configOf(ssh);
    }

    /** Makes the attempt with the tunnel open. If it fails, ssh may know better why than the driver does. */
    <T, X extends Exception> T carry(Route route, Dialer.Attempt<T, X> attempt, Deadline deadline) throws X {
        for (boolean first = true; ; first = false) {
            boolean wasOpen = isOpen();
            SshProcess process = open(route, deadline);
            long mark = process.mark();
            long start = System.nanoTime();
            try {
                return attempt.over(route);
            } catch (ConnectFailure failure) {
                if (failure.is(ConnectFailure.Kind.LOGIN)) {
                    throw failure;
                }
                Optional<Refusal> refused = process.refusedSince(mark);
                if (refused.isPresent()) {
                    throw refused.get();
                }
                // Silence from an old tunnel may be its own, as after a laptop's sleep. If so, ssh is about to end.
                long waited = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
                long left = wasOpen && waited >= route.timeoutMs() ? SshProcess.GIVE_UP_MILLIS - waited : 0;
                if (!process.endsWithin(Math.min(Math.max(DYING_MILLIS, left), deadline.remainingMillis()))) {
                    throw failure.withAdvice("The SSH tunnel itself opened.");
                }
                if (!first) {
                    throw Code.UNAVAILABLE.refusal("The SSH tunnel opened, and then broke. Try again shortly.");
                }
            }
        }
    }

    /** Overlapping calls share one login, and its failure. */
    private SshProcess open(Route route, Deadline deadline) {
        CompletableFuture<SshProcess> process = currentOrNew(route);
        Waiting.untilDone(process, deadline);
        if (process.isCompletedExceptionally() && process.exceptionNow() instanceof Refusal refusal) {
            throw refusal;
        }
        return process.join();
    }

    boolean isOpen() {
        SshProcess process = latest;
        return process != null && process.isAlive();
    }

    Path socket() {
        return Objects.requireNonNull(latest, "Only a Dialer opens a tunnel").socket();
    }

    synchronized int port() {
        checkNotClosed();
        try {
            if (relay == null) {
                relay = new LoopbackRelay(this::socket);
            }
            return relay.port();
        } catch (IOException e) {
            throw Code.UNAVAILABLE.refusal("Cannot open the SSH tunnel. No port on this machine could be had for it.");
        }
    }

    synchronized void close() {
        closed = true;
        endProcess();
        if (relay != null) {
            relay.close();
        }
    }

    private synchronized CompletableFuture<SshProcess> currentOrNew(Route route) {
        checkNotClosed();
        if (opening == null || (opening.isDone() && !isOpen())) {
            endProcess();
            opening = CompletableFuture.supplyAsync(() -> start(route), Thread::startVirtualThread);
        }
        return opening;
    }

    private SshProcess start(Route route) {
        String host = Objects.requireNonNullElse(route.hostaddr(), route.host());
        SshProcess process = SshProcess.start(
                ssh, "[" + host + "]" + (route.isUnixSocket() ? "" : ":" + route.port()), route.timeoutMs());
        latest = process;
        return process;
    }

    private void endProcess() {
        if (opening != null) {
            var _ = opening.thenAccept(SshProcess::close);
        }
    }

    private void checkNotClosed() {
        if (closed) {
            throw Code.UNAVAILABLE.refusal("The connection has been closed.");
        }
    }
}
