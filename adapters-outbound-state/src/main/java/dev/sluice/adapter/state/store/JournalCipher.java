package dev.sluice.adapter.state.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;

/** Seals an entry's contents with AES-256-GCM, as the key's id, a random nonce, the cipher text and its tag. */
final class JournalCipher {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final int HEAD_BYTES = Long.BYTES + NONCE_BYTES;

    private final JournalKeys keys;

    JournalCipher(JournalKeys keys) {
        this.keys = keys;
    }

    byte[] seal(JournalEntry entry, byte[] contents) {
        JournalKeys.Key key = keys.current();
        byte[] nonce = new byte[NONCE_BYTES];
        new SecureRandom().nextBytes(nonce);
        byte[] encrypted = new byte[HEAD_BYTES + contents.length + TAG_BYTES];
        ByteBuffer.wrap(encrypted).putLong(key.id()).put(nonce);
        try {
            cipher(Cipher.ENCRYPT_MODE, key, encrypted, entry)
                    .doFinal(contents, 0, contents.length, encrypted, HEAD_BYTES);
            return encrypted;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-GCM", e);
        }
    }

    byte[] open(JournalEntry entry, byte[] encrypted) {
        if (encrypted.length < HEAD_BYTES + TAG_BYTES) {
            throw damaged();
        }
        JournalKeys.Key key = keys.withId(ByteBuffer.wrap(encrypted).getLong());
        try {
            return cipher(Cipher.DECRYPT_MODE, key, encrypted, entry)
                    .doFinal(encrypted, HEAD_BYTES, encrypted.length - HEAD_BYTES);
        } catch (AEADBadTagException _) {
            throw damaged();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has AES-GCM", e);
        }
    }

    /** The tag covers whose entry it is and where it came from, so that no edit of the store can aim it elsewhere. */
    private static Cipher cipher(int mode, JournalKeys.Key key, byte[] encrypted, JournalEntry entry)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode, key.secret(), new GCMParameterSpec(TAG_BYTES * Byte.SIZE, encrypted, Long.BYTES, NONCE_BYTES));
        cipher.updateAAD(String.join("\0", entry.id(), entry.owner(), entry.connection(), entry.database())
                .getBytes(UTF_8));
        return cipher;
    }

    private static Refusal damaged() {
        return Code.STATE_FAILED.refusal(
                "This write's entry in the undo journal is damaged, so it cannot be undone. Nothing was changed.");
    }
}
