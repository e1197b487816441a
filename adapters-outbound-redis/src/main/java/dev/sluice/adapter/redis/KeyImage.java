package dev.sluice.adapter.redis;

import dev.sluice.domain.redis.Bytes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import org.jspecify.annotations.Nullable;

/**
 * A key at one instant.
 *
 * @param dump what DUMP gave; empty for a key that is absent
 * @param expires in milliseconds since 1970; 0 for never, as RESTORE has it
 */
record KeyImage(Bytes key, Bytes dump, long expires) {
    /**
     * Enough of an image to know it again.
     *
     * @param dump the digest of its dump; empty for a key that is absent
     * @param contents the digest that {@link ContentDigest} gave, if it gave one
     */
    record Print(Bytes dump, @Nullable Bytes contents, long expires) {}

    boolean exists() {
        return dump.length() > 0;
    }

    Print print(@Nullable Bytes contents) {
        return new Print(exists() ? new Bytes(sha256().digest(dump.array())) : dump, contents, expires);
    }

    static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
