package dev.sluice.adapter.state.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.adapter.state.PrivateFiles;
import dev.sluice.domain.failure.Code;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/**
 * The journal's keys: each {@code .key} file in one folder, holding 64 hex digits.
 *
 * <p>There may be several. So a key that was lost can be put back beside its successor, and two processes that each make a
 * first key do no harm. They are read at every use, so that nothing is encrypted under one that has since been removed.
 */
final class JournalKeys {
    private static final int KEY_BYTES = 32;
    private static final Pattern WRITTEN = Pattern.compile("\\p{XDigit}{64}");

    private final Path folder;

    /** @param id the start of its digest, by which an entry names it */
    record Key(long id, SecretKey secret) {}

    JournalKeys(Path folder) {
        this.folder = folder;
    }

    /** The key to seal with. The first is made here. */
    Key current() {
        try {
            List<Key> keys = all();
            return keys.isEmpty() ? make() : keys.getFirst();
        } catch (IOException e) {
            throw Code.STATE_FAILED.refusal("The undo journal's key cannot be read or made ("
                    + e.getClass().getSimpleName() + "). A person needs to check its folder and that disk's free space,"
                    + " or set key_dir under [state]. `sluice doctor` says where it is.");
        }
    }

    Key withId(long id) {
        String cause = "is lost";
        try {
            for (Key key : all()) {
                if (key.id() == id) {
                    return key;
                }
            }
        } catch (IOException e) {
            cause = "cannot be read (" + e.getClass().getSimpleName() + ")";
        }
        throw Code.STATE_FAILED.refusal("The key that this write's journal was encrypted under " + cause
                + ". Nothing was changed, and the journal is kept. A person needs to put " + fileName(id)
                + " back in the key folder. `sluice doctor` says where that is.");
    }

    private List<Key> all() throws IOException {
        List<Key> keys = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.key")) {
            for (Path file : files) {
                String text = Files.readString(file, ISO_8859_1).strip();
                // Any other is damaged, or is being written.
                if (WRITTEN.matcher(text).matches()) {
                    keys.add(key(HexFormat.of().parseHex(text)));
                }
            }
        } catch (NoSuchFileException _) {
            // None has been made yet.
        }
        return keys;
    }

    private Key make() throws IOException {
        byte[] secret = new byte[KEY_BYTES];
        new SecureRandom().nextBytes(secret);
        Key key = key(secret);
        Path file = folder.resolve(fileName(key.id()));
        PrivateFiles.create(file);
        Files.writeString(file, HexFormat.of().formatHex(secret) + "\n", StandardOpenOption.SYNC);
        // An entry is only as durable as its key, and a file only as its name.
        try (FileChannel names = FileChannel.open(folder)) {
            names.force(true);
        }
        return key;
    }

    private static Key key(byte[] secret) {
        try {
            long id = ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(secret))
                    .getLong();
            return new Key(id, new SecretKeySpec(secret, "AES"));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    private static String fileName(long id) {
        return HexFormat.of().toHexDigits(id) + ".key";
    }
}
