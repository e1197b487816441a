package dev.sluice.adapter.sql.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.function.UnaryOperator;
import javax.net.SocketFactory;

/** Hands a driver the socket of the wire that is being dialled, whatever address the driver has in mind. */
public class WireSocketFactory extends SocketFactory {
    private final Wire wire = Wire.dialing();
    private final UnaryOperator<OutputStream> filter;

    public WireSocketFactory() {
        this(UnaryOperator.identity());
    }

    protected WireSocketFactory(UnaryOperator<OutputStream> filter) {
        this.filter = filter;
    }

    @Override
    public final Socket createSocket() throws IOException {
        return wire.open(filter);
    }

    @Override
    public final Socket createSocket(String host, int port) throws IOException {
        return createSocket();
    }

    @Override
    public final Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket();
    }

    @Override
    public final Socket createSocket(InetAddress host, int port) throws IOException {
        return createSocket();
    }

    @Override
    public final Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket();
    }
}
