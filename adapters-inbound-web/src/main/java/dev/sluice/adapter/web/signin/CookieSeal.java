package dev.sluice.adapter.web.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts a text under a session's cookie, so that neither the store nor the browser has it alone. */
final class CookieSeal {
    private CookieSeal() {}

    static String close(String cookie, String text) {
        String nonce = Randoms.fresh();
        return nonce + " "
                + Base64.getEncoder().encodeToString(run(Cipher.ENCRYPT_MODE, cookie, nonce, text.getBytes(UTF_8)));
    }

    static String open(String cookie, String sealed) {
        String[] parts = sealed.split(" ", 2);
        return new String(
                run(Cipher.DECRYPT_MODE, cookie, parts[0], Base64.getDecoder().decode(parts[1])), UTF_8);
    }

    private static byte[] run(int mode, String cookie, String nonce, byte[] input) {
        try {
            byte[] key = MessageDigest.getInstance("SHA-256").digest(("seal " + cookie).getBytes(UTF_8));
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, nonce.getBytes(UTF_8)));
            return cipher.doFinal(input);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
