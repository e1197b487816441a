package dev.sluice.adapter.common.ssh;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import java.util.function.Supplier;

/**
 * A port that leads to a tunnel's Unix socket, for the drivers that can dial nothing but a port. Sluice holds it, and
 * not ssh, so that it can turn other users away, and so that nobody can take it over, and be sent the password, while
 * ssh is down.
 */
public final class LoopbackRelay implements AutoCloseable {
    public static final String ADDRESS = "127.0.0.1";

    private static final int BUFFER_BYTES = 64 * 1024;
    private static final long PAUSE_NANOS = 50_000_000;

    private final ServerSocketChannel listener;
    private final int port;
    private final IntPredicate isOwnPort;
    private final Supplier<Path> socket;

    /** @param socket where the tunnel is at the moment */
    public LoopbackRelay(Supplier<Path> socket) throws IOException {
        this.socket = socket;
        listener = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.ofLiteral(ADDRESS), 0));
        port = listener.socket().getLocalPort();
        isOwnPort = SocketOwners.sameAsListener(port);
        Thread.startVirtualThread(this::acceptAll);
    }

    public int port() {
        return port;
    }

    /** Its links end with ssh's. */
    @Override
    public void close() {
        try {
            listener.close();
        } catch (IOException _) {
            // It accepts no more either way.
        }
    }

    private void acceptAll() {
        while (listener.isOpen()) {
            try {
                SocketChannel driver = listener.accept();
                Thread.startVirtualThread(() -> relay(driver));
            } catch (IOException closedOrOutOfFiles) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    private void relay(SocketChannel driver) {
        try (driver) {
            if (driver.socket().getInetAddress().getHostAddress().equals(ADDRESS)
                    && isOwnPort.test(driver.socket().getPort())) {
                driver.setOption(StandardSocketOptions.TCP_NODELAY, true);
                SocketChannel tunnel = SocketChannel.open(UnixDomainSocketAddress.of(socket.get()));
                Thread.startVirtualThread(() -> copy(tunnel, driver));
                copy(driver, tunnel);
            }
        } catch (IOException _) {
            // The driver sees its link closed, and its next dial reopens the tunnel.
        }
    }

    /** Either side's end is passed on as a close, which is how a server learns to cancel. */
    private static void copy(SocketChannel from, SocketChannel to) {
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        try (from;
                to) {
            while (from.read(buffer.clear()) >= 0) {
                buffer.flip();
                while (buffer.hasRemaining()) {
                    to.write(buffer);
                }
            }
        } catch (IOException _) {
            // The other direction has closed both.
        }
    }
}
