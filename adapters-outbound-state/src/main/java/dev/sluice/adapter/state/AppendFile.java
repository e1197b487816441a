package dev.sluice.adapter.state;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A file of lines that other processes append to as well. Each line is one write in append mode, so lines never mix. */
final class AppendFile implements Closeable {
    private static final long LOCK_PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LOCK_RETRY_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

    /** A file lock belongs to the whole process, which has a file open twice while its config changes. */
    private static final Object IN_THIS_PROCESS = new Object();

    private final Path path;
    private final FileOutputStream appender;
    private final FileChannel reader;
    private final Object identity;
    private volatile boolean listedOnDisk;

    /** The size after this process's last line. If the file still has it, the file ends in a whole line. */
    private long knownSize;

    AppendFile(Path path) throws IOException {
        PrivateFiles.create(path);
        this.path = path;
        this.identity = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        this.appender = new FileOutputStream(path.toFile(), true);
        this.reader = FileChannel.open(path);
    }

    /** Returns false, having written nothing, if the file has been removed or replaced: a line in it would be lost. */
    boolean append(byte[] line) throws IOException {
        synchronized (IN_THIS_PROCESS) {
            return appendLocked(line);
        }
    }

    private boolean appendLocked(byte[] line) throws IOException {
        try (var _ = lock()) {
            BasicFileAttributes now = Files.readAttributes(path, BasicFileAttributes.class);
            if (!identity.equals(now.fileKey())) {
                return false;
            }
            long size = now.size();
            if (size != knownSize && endsTorn(size)) {
                appender.write('\n');
                size++;
            }
            appender.write(line);
            knownSize = size + line.length;
            return true;
        } catch (NoSuchFileException e) {
            return false;
        }
    }

    void sync() throws IOException {
        appender.getChannel().force(false);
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
        try (reader) {
            appender.close();
        }
    }

    /**
     * Keeps another server's line, half-way written, from looking torn. A suspended server may hold the lock for ever, so
     * after a wait this goes on without it, at the risk of an empty line.
     */
    private @Nullable FileLock lock() throws IOException {
        long start = System.nanoTime();
        FileLock lock = appender.getChannel().tryLock();
        while (lock == null && System.nanoTime() - start < LOCK_PATIENCE_NANOS) {
            LockSupport.parkNanos(LOCK_RETRY_NANOS);
            lock = appender.getChannel().tryLock();
        }
        return lock;
    }

    /** Whether a crash or a full disk left half a line. */
    private boolean endsTorn(long size) throws IOException {
        ByteBuffer last = ByteBuffer.allocate(1);
        return size > 0 && reader.read(last, size - 1) == 1 && last.get(0) != '\n';
    }
}
