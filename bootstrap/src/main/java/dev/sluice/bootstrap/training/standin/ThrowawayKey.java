package dev.sluice.bootstrap.training.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** An RSA key for {@code localhost}. An authority signs it, because a client skips path validation for a lone certificate. */
record ThrowawayKey(SSLContext context, Path authority) {
    private static final String STORE = "keys.p12";

    static ThrowawayKey make(Path folder) throws IOException {
        generate(folder, "-alias authority -dname CN=training -ext bc:c -ext ku=keyCertSign");
        generate(
                folder,
                "-alias server -signer authority -dname CN=localhost -ext san=dns:localhost -ext eku=serverAuth");
        char[] password = StandIns.PASSWORD.toCharArray();
        try {
            KeyStore store = KeyStore.getInstance(folder.resolve(STORE).toFile(), password);
            String encoded = Base64.getMimeEncoder()
                    .encodeToString(store.getCertificate("authority").getEncoded());
            Path authority = Files.writeString(
                    folder.resolve("authority.pem"),
                    "-----BEGIN CERTIFICATE-----\n" + encoded + "\n-----END CERTIFICATE-----\n");
            store.deleteEntry("authority");
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            SSLContext context = SSLContext.getInstance("TLSv1.3");
            context.init(keys.getKeyManagers(), null, null);
            return new ThrowawayKey(context, authority);
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** The JDK has no API that makes a certificate. */
    private static void generate(Path folder, String options) throws IOException {
        ProcessBuilder keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        String common =
                "-J-XX:TieredStopAtLevel=1 -genkeypair -keyalg RSA -keysize 2048 -sigalg SHA256withRSA -validity 1"
                        + " -keystore " + STORE + " -storepass " + StandIns.PASSWORD;
        keytool.command().addAll(List.of((common + " " + options).split(" ")));
        Process process =
                keytool.directory(folder.toFile()).redirectErrorStream(true).start();
        process.getOutputStream().close();
        String said = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException("keytool failed: " + said);
        }
    }
}
