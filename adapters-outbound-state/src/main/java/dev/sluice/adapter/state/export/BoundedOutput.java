package dev.sluice.adapter.state.export;

import dev.sluice.domain.failure.Code;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Buffers what goes to a file, without the JDK's lock for each byte, and refuses to pass {@code max_export_mb}. */
final class BoundedOutput extends OutputStream {
    private final FileChannel file;
    private final long mostBytes;
    private final byte[] buffer = new byte[1 << 16];
    private int used;
    private long written;

    BoundedOutput(FileChannel file, long mostBytes) {
        this.file = file;
        this.mostBytes = mostBytes;
    }

    @Override
    public void write(int one) {
        if (used == buffer.length) {
            flush();
        }
        buffer[used++] = (byte) one;
    }

    @Override
    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int from, int length) {
        if (length > buffer.length - used) {
            flush();
        }
        if (length > buffer.length) {
            send(ByteBuffer.wrap(bytes, from, length));
        } else {
            System.arraycopy(bytes, from, buffer, used, length);
            used += length;
        }
    }

    @Override
    public void flush() {
        send(ByteBuffer.wrap(buffer, 0, used));
        used = 0;
    }

    private void send(ByteBuffer bytes) {
        written += bytes.remaining();
        if (written > mostBytes) {
            throw Code.TOO_LARGE.refusal("The file would pass " + mostBytes / 1_000_000 + " MB, this connection's"
                    + " max_export_mb. Nothing was exported. Export fewer rows or columns.");
        }
        try {
            while (bytes.hasRemaining()) {
                file.write(bytes);
            }
        } catch (IOException e) {
            throw DraftFile.unwritable(e);
        }
    }
}
