package dev.sluice.adapter.sql.wire;

import dev.sluice.adapter.common.link.Route;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Opens a route's socket. */
final class Sockets {
    private Sockets() {}

    /** Each socket is announced before it connects, so that connecting can be cut short too. */
    static Socket connect(Route route, ReplyMeter meter, StreamFilter filter, Consumer<Socket> announce)
            throws IOException {
        Path file = route.socketFile();
        if (file != null) {
            UnixSocket socket = new UnixSocket(meter, filter);
            announce.accept(socket);
            socket.connect(file);
            return socket;
        }
        IOException failure = new ConnectException();
        InetAddress[] addresses = InetAddress.getAllByName(route.address());
        for (InetAddress address : addresses) {
            Socket socket = tcp(meter, filter);
            announce.accept(socket);
            try {
                socket.setTcpNoDelay(true);
                socket.setKeepAlive(true);
                socket.connect(
                        new InetSocketAddress(address, route.port()),
                        Math.ceilDiv(route.timeoutMs(), addresses.length));
                return socket;
            } catch (IOException e) {
                socket.close();
                failure = e;
            }
        }
        throw failure;
    }

    private static Socket tcp(ReplyMeter meter, StreamFilter filter) {
        return new Socket() {
            @Override
            public InputStream getInputStream() throws IOException {
                return filter.received(meter.watch(super.getInputStream()));
            }

            @Override
            public OutputStream getOutputStream() throws IOException {
                return filter.sent(super.getOutputStream());
            }
        };
    }
}
