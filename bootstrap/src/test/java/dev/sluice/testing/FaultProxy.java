package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A loopback proxy that misbehaves on request. Patterns can match only where TLS is off. */
public final class FaultProxy implements AutoCloseable {
    private enum Mode {
        FORWARD,
        STALL,
        DRIP,
        REFUSE
    }

    /** @param instead what to do in place of cutting */
    private record Trap(
            String pattern, boolean forwardFirst, @Nullable Runnable instead) {}

    private static final Duration PAUSE = Duration.ofMillis(20);

    private final ServerSocket listener =
            Unchecked.get(() -> new ServerSocket(0, 200, InetAddress.getLoopbackAddress()));
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicInteger accepted = new AtomicInteger();
    private final AtomicInteger waits = new AtomicInteger();
    private final AtomicReference<@Nullable Trap> trap = new AtomicReference<>();
    private volatile Mode mode = Mode.FORWARD;
    private volatile Duration delay = Duration.ZERO;
    private volatile @Nullable List<ByteArrayOutputStream> trips;

    public FaultProxy(Server server) {
        this(server.host(), server.port());
    }

    public FaultProxy(String host, int port) {
        this(List.of(new InetSocketAddress(host, port)));
    }

    private FaultProxy(List<InetSocketAddress> servers) {
        Thread.startVirtualThread(() -> accept(servers));
    }

    /** Sends each connection to the next server in turn. */
    public static FaultProxy roundRobin(Server... servers) {
        return new FaultProxy(Stream.of(servers)
                .map(server -> new InetSocketAddress(server.host(), server.port()))
                .toList());
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How many connections have ever arrived. */
    public int accepted() {
        return accepted.get();
    }

    /** How many round trips have followed one another. Those that are under way together count as one. */
    public int waits() {
        return waits.get();
    }

    /** How many are open now. */
    public int open() {
        return links.size();
    }

    /** Makes each round trip take that much longer, as to a far server. */
    public FaultProxy delay(Duration roundTrip) {
        delay = roundTrip;
        return this;
    }

    /** What clients send during the action, as one text for each round trip. A character is a byte. */
    public List<String> roundTripsOf(Runnable action) {
        List<ByteArrayOutputStream> seen = new CopyOnWriteArrayList<>();
        trips = seen;
        action.run();
        trips = null;
        return seen.stream().map(bytes -> bytes.toString(ISO_8859_1)).toList();
    }

    /** Holds back all bytes, both ways, on old and new connections. */
    public void stall() {
        mode = Mode.STALL;
    }

    /** Passes on the server's bytes one at a time, fifty a second. */
    public void drip() {
        mode = Mode.DRIP;
    }

    /** Cuts every connection, and each new one as it arrives. */
    public void refuse() {
        mode = Mode.REFUSE;
        cut();
    }

    /** The connections that are open now carry nothing more, and nobody is told. New ones work. */
    public void vanish() {
        links.forEach(link -> link.vanished = true);
    }

    /** Ends a stall, drip or refusal. */
    public void heal() {
        mode = Mode.FORWARD;
    }

    /** Cuts the connections that are open now. */
    public void cut() {
        links.forEach(Link::close);
    }

    /** Once: cuts the connection whose client sends this text, before the server gets it. A character is a byte. */
    public void cutBefore(String pattern) {
        trap.set(new Trap(pattern, false, null));
    }

    /** Once: lets the server have this text, and cuts the connection in place of the reply. */
    public void cutAfter(String pattern) {
        trap.set(new Trap(pattern, true, null));
    }

    /** Once: holds this text back from the server until the action is done. */
    public void before(String pattern, Runnable action) {
        trap.set(new Trap(pattern, true, action));
    }

    /** Whether a cut on a pattern has yet to happen. */
    public boolean armed() {
        return trap.get() != null;
    }

    @Override
    public void close() {
        Unchecked.run(listener::close);
        refuse();
    }

    private void accept(List<InetSocketAddress> servers) {
        while (!listener.isClosed()) {
            try {
                Link link = new Link(listener.accept());
                InetSocketAddress next = servers.get(accepted.getAndIncrement() % servers.size());
                links.add(link);
                Thread.startVirtualThread(() -> link.closeAfter(() -> link.serve(next)));
            } catch (IOException closed) {
                return;
            }
        }
    }

    private final class Link {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean cutAtReply;
        private volatile boolean vanished;
        private volatile int waitsAtRequest;
        private final ExecutorService inTransit =
                Executors.newSingleThreadExecutor(Thread.ofVirtual().factory());

        /** What the client has sent since the server last spoke. */
        private volatile @Nullable ByteArrayOutputStream trip;

        Link(Socket client) {
            this.client = client;
        }

        void serve(InetSocketAddress address) throws IOException, InterruptedException {
            if (mode != Mode.REFUSE) {
                server.connect(address);
                server.setTcpNoDelay(true);
                client.setTcpNoDelay(true);
                Thread.startVirtualThread(() -> closeAfter(this::carryReplies));
                carryRequests();
            }
        }

        private void carryRequests() throws IOException, InterruptedException {
            byte[] buffer = new byte[65536];
            // The end of earlier bytes, so that a pattern split between two reads still matches.
            String tail = "";
            for (int count = read(client, buffer); count > 0; count = read(client, buffer)) {
                Trap set = trap.get();
                if (set != null) {
                    String seen = tail + new String(buffer, 0, count, ISO_8859_1);
                    tail = seen.substring(
                            Math.max(0, seen.length() - set.pattern().length() + 1));
                    if (seen.contains(set.pattern()) && trap.compareAndSet(set, null)) {
                        if (!set.forwardFirst()) {
                            return;
                        }
                        Runnable instead = set.instead();
                        if (instead == null) {
                            cutAtReply = true;
                        } else {
                            instead.run();
                        }
                    }
                }
                note(buffer, count);
                waitsAtRequest = waits.get();
                forward(Arrays.copyOf(buffer, count));
            }
        }

        private void note(byte[] buffer, int count) {
            List<ByteArrayOutputStream> seen = trips;
            if (seen != null) {
                ByteArrayOutputStream request = trip;
                if (request == null) {
                    request = new ByteArrayOutputStream();
                    trip = request;
                    seen.add(request);
                }
                request.write(buffer, 0, count);
            }
        }

        /** Bytes that are sent together arrive together, however late. */
        private void forward(byte[] bytes) throws IOException {
            if (delay.isZero()) {
                server.getOutputStream().write(bytes);
                return;
            }
            long due = System.nanoTime() + delay.toNanos();
            inTransit.execute(() -> {
                try {
                    Thread.sleep(Duration.ofNanos(due - System.nanoTime()));
                    server.getOutputStream().write(bytes);
                } catch (IOException | InterruptedException _) {
                    close();
                }
            });
        }

        private void carryReplies() throws IOException, InterruptedException {
            byte[] buffer = new byte[65536];
            for (int count = read(server, buffer); count > 0 && !cutAtReply; count = read(server, buffer)) {
                trip = null;
                waits.accumulateAndGet(waitsAtRequest + 1, Math::max);
                int sent = 0;
                for (; sent < count && mode == Mode.DRIP; sent++) {
                    client.getOutputStream().write(buffer[sent]);
                    Thread.sleep(PAUSE);
                }
                client.getOutputStream().write(buffer, sent, count - sent);
            }
        }

        private int read(Socket from, byte[] buffer) throws IOException, InterruptedException {
            int count = from.getInputStream().read(buffer);
            while ((mode == Mode.STALL || vanished) && !from.isClosed()) {
                Thread.sleep(PAUSE);
            }
            return count;
        }

        void closeAfter(Unchecked.Action work) {
            try {
                work.run();
            } catch (Exception _) {
                // One side has gone, which ends the link as an orderly close does.
            } finally {
                close();
            }
        }

        void close() {
            links.remove(this);
            inTransit.shutdown();
            Unchecked.run(client::close);
            Unchecked.run(server::close);
        }
    }
}
