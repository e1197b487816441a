package dev.sluice.bootstrap.training.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** The server's two messages in SCRAM-SHA-256. The client's may come with a protocol's framing around them. */
final class Scram {
    /** The least that MongoDB's driver accepts. */
    private static final int ROUNDS = 4_096;

    private static final byte[] SALT = "salt".getBytes(UTF_8);
    private static final Pattern CLIENT_FIRST = Pattern.compile("(?<=,)n=[^,]*,(r=[!-~]+)");
    private static final Pattern CLIENT_FINAL = Pattern.compile("c=[^,]+,r=[^,]+(?=,p=)");

    private String exchange = "";

    String challenge(String clientFirst) {
        var first = CLIENT_FIRST.matcher(clientFirst).results().findFirst().orElseThrow();
        String challenge = first.group(1) + "x,s=" + base64(SALT) + ",i=" + ROUNDS;
        exchange = first.group() + "," + challenge;
        return challenge;
    }

    String signature(String clientFinal) throws IOException {
        String unproven = CLIENT_FINAL
                .matcher(clientFinal)
                .results()
                .findFirst()
                .orElseThrow()
                .group();
        try {
            byte[] salted = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(StandIns.PASSWORD.toCharArray(), SALT, ROUNDS, 256))
                    .getEncoded();
            return "v=" + base64(hmac(hmac(salted, "Server Key"), exchange + "," + unproven));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static byte[] hmac(byte[] key, String text) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, mac.getAlgorithm()));
        return mac.doFinal(text.getBytes(UTF_8));
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
