package dev.sluice.adapter.state;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.CRC32;

/** A {@link DayIndex} on disk, in a hidden file beside its day. It only saves time, so one that fails counts as absent. */
record IndexFile(Path path) {
    static IndexFile of(Path day) {
        return new IndexFile(day.resolveSibling("." + day.getFileName() + ".index1"));
    }

    Optional<ByteBuffer> read() {
        try {
            byte[] bytes = Files.readAllBytes(path);
            int length = bytes.length - Integer.BYTES;
            return length >= 0 && ByteBuffer.wrap(bytes).getInt(length) == checksum(bytes, length)
                    ? Optional.of(ByteBuffer.wrap(bytes, 0, length))
                    : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    /** The last four bytes of the content are left for the checksum. */
    void write(byte[] content) {
        int length = content.length - Integer.BYTES;
        ByteBuffer.wrap(content).putInt(length, checksum(content, length));
        Path draft = path.resolveSibling(path.getFileName() + "." + UUID.randomUUID());
        try {
            try {
                PrivateFiles.create(draft);
                Files.write(draft, content);
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException _) {
            // The next process reads the day itself.
        }
    }

    static int checksum(byte[] bytes, int length) {
        CRC32 sum = new CRC32();
        sum.update(bytes, 0, length);
        return (int) sum.getValue();
    }
}
