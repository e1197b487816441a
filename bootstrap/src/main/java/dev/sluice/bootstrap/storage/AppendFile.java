package dev.sluice.bootstrap.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A file of lines that other processes append to as well. Each line is one write in append mode, so lines never mix. */
final class AppendFile implements Closeable {
    private final Path path;
    private final FileChannel appender;
    private final Object identity;
    private volatile boolean listedOnDisk;

    /** The size after this process's last line. If the file still has it, the file ends in a whole line. */
    private long knownSize;

    AppendFile(Path path) throws IOException {
        PrivateFiles.create(path);
        this.path = path;
        this.identity = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        this.appender = FileChannel.open(path, StandardOpenOption.APPEND);
    }

    /** Returns false, having written nothing, if the file has been removed or replaced: a line in it would be lost. */
    boolean append(byte[] line) throws IOException {
        BasicFileAttributes now;
        try {
            now = Files.readAttributes(path, BasicFileAttributes.class);
        } catch (NoSuchFileException e) {
            return false;
        }
        if (!identity.equals(now.fileKey())) {
            return false;
        }
        ByteBuffer bytes = now.size() != knownSize && endsTorn()
                ? ByteBuffer.allocate(line.length + 1)
                        .put((byte) '\n')
                        .put(line)
                        .flip()
                : ByteBuffer.wrap(line);
        int written = appender.write(bytes);
        if (bytes.hasRemaining()) {
            throw new IOException("the disk is full");
        }
        knownSize = now.size() + written;
        return true;
    }

    void sync() throws IOException {
        appender.force(false);
        if (!listedOnDisk) {
            // A new file survives a crash only once its folder has been synced too.
            try (FileChannel folder = FileChannel.open(Objects.requireNonNull(path.getParent()))) {
                folder.force(true);
            }
            listedOnDisk = true;
        }
    }

    @Override
    public void close() throws IOException {
        appender.close();
    }

    /** Whether a crash or a full disk left half a line. Another process's line may only be half-way there, so it gets a moment. */
    private boolean endsTorn() throws IOException {
        try (FileChannel reader = FileChannel.open(path)) {
            long seen = -1;
            for (long size = reader.size(); size != seen; size = reader.size()) {
                ByteBuffer last = ByteBuffer.allocate(1);
                if (size == 0 || (reader.read(last, size - 1) == 1 && last.get(0) == '\n')) {
                    return false;
                }
                seen = size;
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
            }
            return true;
        }
    }
}
