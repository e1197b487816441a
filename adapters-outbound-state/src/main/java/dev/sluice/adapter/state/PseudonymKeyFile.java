package dev.sluice.adapter.state;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.PseudonymKey;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The key of pseudonyms as a private file, which is made when it is first needed and never replaced. */
public final class PseudonymKeyFile implements PseudonymKey {
    private static final int BYTES = 32;

    private final Path file;
    private final Log log;
    private byte @Nullable [] key;

    public PseudonymKeyFile(Path stateFolder, Log log) {
        this.file = stateFolder.resolve("pseudonym.key");
        this.log = log;
    }

    @Override
    public synchronized Optional<byte[]> get() {
        try {
            if (key == null) {
                key = read();
            }
            return Optional.of(key.clone());
        } catch (IOException e) {
            log.warn("Pseudonyms show as masks, since " + file + " cannot be read or made: " + e);
            return Optional.empty();
        }
    }

    private byte[] read() throws IOException {
        if (Files.notExists(file)) {
            create();
        }
        String text = Files.readString(file, US_ASCII).strip();
        if (!text.matches("\\p{XDigit}{" + 2 * BYTES + "}")) {
            throw new IOException("it does not hold " + 2 * BYTES + " hex digits. Restore it, or delete it.");
        }
        return HexFormat.of().parseHex(text);
    }

    /** A link, unlike a move, fails if the name is taken, so servers that start together all end with one whole key. */
    private void create() throws IOException {
        byte[] random = new byte[BYTES];
        new SecureRandom().nextBytes(random);
        Path draft = file.resolveSibling(UUID.randomUUID() + ".draft");
        try {
            PrivateFiles.create(draft);
            Files.writeString(
                    draft, HexFormat.of().formatHex(random) + "\n", StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException _) {
            // Another server was first.
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
