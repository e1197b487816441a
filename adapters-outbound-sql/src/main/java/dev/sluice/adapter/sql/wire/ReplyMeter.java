package dev.sluice.adapter.sql.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Counts what a server sends. MySQL's drivers would otherwise buffer a row of any size. */
final class ReplyMeter {
    /** Room for framing and read-ahead, so that a driver's own limit of the same size comes first. */
    private static final int SLACK_BYTES = 1 << 20;

    private static final int GREETING_BYTES = 80;

    private volatile long received;
    private volatile boolean lifted;
    private volatile boolean silent;
    private volatile String greeting = "";

    void renew() {
        received = 0;
    }

    /** From now until the next byte arrives, it {@link #isSilent}. */
    void listen() {
        silent = true;
    }

    boolean isSilent() {
        return silent;
    }

    void lift() {
        lifted = true;
    }

    boolean overflowed() {
        return !lifted && received > Wire.MAX_FETCH_BYTES + SLACK_BYTES;
    }

    String greeting() {
        return greeting;
    }

    InputStream watch(InputStream in) {
        return new FilterInputStream(in) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int count = super.read(buffer, offset, length);
                if (count > 0) {
                    count(buffer, offset, count);
                }
                return count;
            }
        };
    }

    private void count(byte[] buffer, int offset, int count) throws IOException {
        silent = false;
        if (greeting.length() < GREETING_BYTES) {
            greeting = greeting.concat(new String(buffer, offset, Math.min(count, GREETING_BYTES), ISO_8859_1));
        }
        received = Math.addExact(received, count);
        if (overflowed()) {
            throw new IOException("The reply is too large.");
        }
    }
}
