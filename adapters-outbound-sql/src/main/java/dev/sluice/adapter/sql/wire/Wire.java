package dev.sluice.adapter.sql.wire;

import dev.sluice.adapter.common.link.Alarms;
import dev.sluice.adapter.common.link.Route;
import java.io.IOException;
import java.net.Socket;
import java.sql.SQLException;
import java.util.Objects;
import java.util.concurrent.Future;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * The socket of one database connection. Sluice opens it and lends it to the driver, so that it can be cut whatever the
 * driver is waiting for, and so that a reply too large for the heap stops arriving.
 */
public final class Wire {
    /** The most that one fetch from a server, and so one row, may hold. */
    public static final int MAX_FETCH_BYTES = 16 << 20;

    /** The host to name to a driver. It connects to none itself, and an address spares it a DNS look-up. */
    public static final String STAND_IN = "127.0.0.1";

    // Drivers make their socket factories by reflection, on the thread that connects.
    private static final ScopedValue<Wire> DIALING = ScopedValue.newInstance();

    private final Route route;
    private final ReplyMeter meter = new ReplyMeter();
    private volatile @Nullable Socket socket;
    private volatile @Nullable SSLSocket secured;
    private volatile boolean established;
    private volatile boolean cut;

    public Wire(Route route) {
        this.route = route;
    }

    /** The wire that this thread's driver is connecting over. */
    public static Wire dialing() {
        return DIALING.get();
    }

    public Route route() {
        return route;
    }

    /** Lets a driver connect and log in over this wire, and cuts the wire if that takes too long. */
    public <T> T dial(ScopedValue.CallableOp<T, SQLException> login) throws SQLException {
        Future<?> alarm = cutAfter(route.timeoutMs());
        try {
            T result = ScopedValue.where(DIALING, this).call(login);
            established = true;
            return result;
        } catch (SQLException | RuntimeException e) {
            closeSocket();
            throw e;
        } finally {
            alarm.cancel(false);
        }
    }

    /** A connected socket. After the login, a further one is the driver's way to cancel, and must outlive a cut. */
    public Socket open(StreamFilter filter) throws IOException {
        if (established) {
            return Sockets.connect(route, new ReplyMeter(), filter, _ -> {});
        }
        return Sockets.connect(route, meter, filter, opened -> {
            socket = opened;
            secured = null;
            if (cut) {
                closeSocket();
            }
        });
    }

    /** Layers TLS over the socket. The handshake is left to the caller. */
    public SSLSocket secure(Socket plain) throws IOException {
        SSLSocket secure = route.secure(plain);
        secured = secure;
        return secure;
    }

    /** Null if the wire carries plain text. */
    public @Nullable String tlsProtocol() {
        SSLSocket secure = secured;
        return secure == null ? null : secure.getSession().getProtocol();
    }

    /** Starts a fetch: the server may send {@link #MAX_FETCH_BYTES} more. */
    public void renew() {
        meter.renew();
    }

    /** Stops counting, for a connection whose statements are all Sluice's own. */
    public void liftLimit() {
        meter.lift();
    }

    public boolean overflowed() {
        return meter.overflowed();
    }

    /** The first bytes that the server sent, as Latin-1. */
    public String greeting() {
        return meter.greeting();
    }

    /** Whether any server answered at this address. */
    public boolean reached() {
        Socket opened = socket;
        return opened != null && opened.isConnected();
    }

    public boolean isCut() {
        return cut;
    }

    /** Fails whatever the driver is reading or writing. It never blocks. */
    public void cut() {
        cut = true;
        closeSocket();
    }

    public Future<?> cutAfter(int millis) {
        return Alarms.after(millis, this::cut);
    }

    /** Cuts the wire unless the driver reads something from it in that time. */
    public Future<?> cutIfSilentFor(int millis) {
        meter.listen();
        return Alarms.after(millis, () -> {
            if (isSilent()) {
                cut();
            }
        });
    }

    /** Whether the driver has read nothing since {@link #cutIfSilentFor}. */
    public boolean isSilent() {
        return meter.isSilent();
    }

    /** Sends a message past the driver, which must be between two requests. */
    public void send(byte[] message) throws IOException {
        Socket secure = secured;
        Objects.requireNonNull(secure != null ? secure : socket)
                .getOutputStream()
                .write(message);
    }

    private void closeSocket() {
        Socket opened = socket;
        try {
            if (opened != null) {
                opened.close();
            }
        } catch (IOException _) {
            // It is unusable either way.
        }
    }
}
