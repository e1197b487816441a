package dev.sluice.adapter.sql.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/**
 * Takes {@code TimeZone} out of the start-up message. pgjdbc always sends the JVM's zone, which would shift every
 * {@code timestamptz} and {@code current_date}, and the server's own zone cannot be asked for once it is replaced.
 */
final class ZonelessStartup extends FilterOutputStream {
    private static final int HEADER_BYTES = 8;
    private static final short PROTOCOL_MAJOR = 3;

    private boolean started;

    ZonelessStartup(OutputStream out) {
        super(out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        ByteBuffer message = ByteBuffer.wrap(bytes, offset, length);
        if (started || length <= HEADER_BYTES || message.getInt() != length || message.getShort() != PROTOCOL_MAJOR) {
            out.write(bytes, offset, length);
            return;
        }
        started = true;
        String[] words = new String(bytes, offset + HEADER_BYTES, length - HEADER_BYTES, ISO_8859_1).split("\0", -1);
        StringBuilder pairs = new StringBuilder();
        for (int i = 0; !words[i].isEmpty(); i += 2) {
            if (!words[i].equals("TimeZone")) {
                pairs.append(words[i]).append('\0').append(words[i + 1]).append('\0');
            }
        }
        byte[] body = pairs.append('\0').toString().getBytes(ISO_8859_1);
        out.write(ByteBuffer.allocate(HEADER_BYTES + body.length)
                .putInt(HEADER_BYTES + body.length)
                .put(bytes, offset + Integer.BYTES, Integer.BYTES)
                .put(body)
                .array());
    }
}
