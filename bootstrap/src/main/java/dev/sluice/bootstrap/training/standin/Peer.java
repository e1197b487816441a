package dev.sluice.bootstrap.training.standin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** A driver's connection to a stand-in. Reads are not buffered, so that TLS can begin at any byte. */
final class Peer {
    private final @Nullable SSLContext tls;
    private Socket socket;

    Peer(Socket socket, @Nullable SSLContext tls) throws IOException {
        this.socket = socket;
        this.tls = tls;
        socket.setTcpNoDelay(true);
    }

    boolean hasTls() {
        return tls != null;
    }

    /** Does nothing on a plain port. */
    void startTls() throws IOException {
        if (tls != null) {
            SSLSocket encrypted = (SSLSocket) tls.getSocketFactory().createSocket(socket, null, true);
            // Database servers commonly ask for a client's certificate, and go on without one.
            encrypted.setWantClientAuth(true);
            socket = encrypted;
        }
    }

    /** One character for each byte, so that text can be found among binary fields. */
    String read(int length) throws IOException {
        byte[] bytes = socket.getInputStream().readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        return new String(bytes, ISO_8859_1);
    }

    int readInt(ByteOrder order) throws IOException {
        return ByteBuffer.wrap(read(Integer.BYTES).getBytes(ISO_8859_1))
                .order(order)
                .getInt();
    }

    String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (String next = read(1); !next.equals("\n"); next = read(1)) {
            line.append(next);
        }
        return line.toString().strip();
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** Lays out numbers at their types' widths, and text, bytes and lists of all these as they are. */
    static byte[] pack(ByteOrder order, Object... parts) {
        ByteBuffer packed = ByteBuffer.allocate(8_192).order(order);
        for (Object part : parts) {
            switch (part) {
                case Byte number -> packed.put(number);
                case Short number -> packed.putShort(number);
                case Integer number -> packed.putInt(number);
                case Long number -> packed.putLong(number);
                case Double number -> packed.putDouble(number);
                case byte[] bytes -> packed.put(bytes);
                case List<?> more -> packed.put(pack(order, more.toArray()));
                default -> packed.put(part.toString().getBytes(UTF_8));
            }
        }
        return Arrays.copyOf(packed.array(), packed.position());
    }
}
