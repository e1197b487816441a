package dev.sluice.testing;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A certificate authority made for this test run. Every file is PEM, with PKCS #8 keys. */
public final class Certificates {
    private static final Path FOLDER = Scratch.folder();

    public static final Path CA = authority("ca");

    /** An authority that has signed nothing. */
    public static final Path WRONG_CA = authority("wrong-ca");

    /** Valid for {@code localhost} and 127.0.0.1. */
    public static final Identity SERVER = issue("localhost", "DNS:localhost,IP:127.0.0.1");

    /** Its common name is {@link Server#USER}. */
    public static final Identity CLIENT = issue(Server.USER, "DNS:client.test");

    /** The bundle holds the certificate and then the key, as MongoDB wants them. */
    public record Identity(Path cert, Path key, Path bundle) {}

    private Certificates() {}

    /** A certificate signed by {@link #CA}, with alternative names such as {@code DNS:other.test}. */
    public static Identity issue(String commonName, String alternativeNames) {
        String name = UUID.randomUUID().toString();
        Path cert = create(
                name,
                commonName,
                "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE"
                        + " -addext extendedKeyUsage=serverAuth,clientAuth -addext subjectAltName=" + alternativeNames);
        Path key = FOLDER.resolve(name + ".key");
        Path bundle = FOLDER.resolve(name + "-bundle.pem");
        Unchecked.run(() -> Files.writeString(bundle, Files.readString(cert) + Files.readString(key)));
        return new Identity(cert, key, bundle);
    }

    /** For a client that trusts {@link #CA} alone. */
    public static SSLContext trust() {
        return Unchecked.get(() -> {
            KeyStore roots = KeyStore.getInstance("JKS");
            roots.load(null, null);
            try (InputStream pem = Files.newInputStream(CA)) {
                roots.setCertificateEntry(
                        "ca", CertificateFactory.getInstance("X.509").generateCertificate(pem));
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(roots);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        });
    }

    private static Path authority(String name) {
        return create(name, "sluice-test-" + name, "-addext keyUsage=keyCertSign,cRLSign");
    }

    private static Path create(String name, String commonName, String options) {
        String line = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=%s -keyout %s.key -out %s.pem %s"
                .formatted(commonName, name, name, options);
        Command.of(line.split(" ")).in(FOLDER).run().orFail();
        return FOLDER.resolve(name + ".pem");
    }
}
