package dev.sluice.adapter.common.tls;

import dev.sluice.domain.connection.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.Objects;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * A connection's PEM files, as JSSE wants them. Every adapter builds its TLS from this.
 *
 * <p>Under {@code verify-full} the driver must still ask for the host name to be checked, as JSSE requires. Under any
 * other mode the name is not checked, even if the driver asks.
 */
public final class TlsMaterial {
    private static final PemFiles FILES = new PemFiles("The connection's ");
    private static final PemFiles SERVER_FILES = new PemFiles("Under [server], ");

    private final Tls tls;

    /** Reads nothing yet. Each method throws {@code unavailable}, naming the option, if a file will not do. */
    public TlsMaterial(Tls tls) {
        this.tls = tls;
    }

    /** What a server shows its clients. It refuses, naming {@code tls_cert} or {@code tls_key}, if a file will not do. */
    public static SSLContext serving(Path cert, Path key) {
        SERVER_FILES.requirePair("tls_cert", cert.toString(), "tls_key", key.toString());
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    new KeyManager[] {SERVER_FILES.keyManager("tls_cert", cert.toString(), "tls_key", key.toString())},
                    null,
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw SERVER_FILES.unusable("tls_cert", "cannot be used: " + e.getMessage());
        }
    }

    /** The certificate that {@link #serving} would show, and it refuses as that does. */
    public static X509Certificate served(Path cert, Path key) {
        var _ = serving(cert, key);
        return (X509Certificate) SERVER_FILES.certificates("tls_cert", cert.toString())[0];
    }

    public SSLContext context() {
        try {
            KeyManager keys = keyManager();
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys == null ? null : new KeyManager[] {keys}, new TrustManager[] {trustManager()}, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw FILES.unusable("sslmode", "cannot be set up: " + e.getMessage());
        }
    }

    /** Trusts {@code sslrootcert} alone if it is given, and else the Java runtime's authorities. */
    public X509TrustManager trustManager() {
        if (!tls.verifiesIssuer()) {
            return new NameBlindTrust(null);
        }
        try {
            KeyStore roots = null;
            if (tls.rootCert() != null) {
                roots = PemFiles.emptyStore();
                for (Certificate root : FILES.certificates("sslrootcert", tls.rootCert())) {
                    roots.setCertificateEntry("root" + roots.size(), root);
                }
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
            factory.init(roots);
            X509TrustManager issuers = (X509TrustManager) factory.getTrustManagers()[0];
            return tls.mode() == Tls.Mode.VERIFY_FULL ? issuers : new NameBlindTrust(issuers);
        } catch (GeneralSecurityException | IOException e) {
            throw FILES.unusable("sslrootcert", "cannot be used: " + e.getMessage());
        }
    }

    /** Null without {@code sslcert}. Without {@code sslkey}, the key is looked for in the certificate's file. */
    public @Nullable KeyManager keyManager() {
        String cert = tls.cert();
        return cert == null
                ? null
                : FILES.keyManager("sslcert", cert, "sslkey", Objects.requireNonNullElse(tls.key(), cert));
    }
}
