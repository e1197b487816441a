package dev.sluice.adapter.common.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/**
 * Reads certificates and keys.
 *
 * @param owner starts each refusal, which goes on with the option that named the file
 */
record PemFiles(String owner) {
    private static final Pattern PKCS8 = Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");
    private static final char[] NO_PASSWORD = {};

    KeyManager keyManager(String certOption, String cert, String keyOption, String key) {
        Certificate[] chain = certificates(certOption, cert);
        PrivateKey secret = privateKey(keyOption, key, chain[0].getPublicKey().getAlgorithm());
        try {
            KeyStore identity = emptyStore();
            identity.setKeyEntry("own", secret, NO_PASSWORD, chain);
            KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            factory.init(identity, NO_PASSWORD);
            return factory.getKeyManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw unusable(certOption, "cannot be used: " + e.getMessage());
        }
    }

    /** JSSE takes a key that is not the certificate's, as after half a renewal, and then fails every handshake. */
    void requirePair(String certOption, String cert, String keyOption, String key) {
        PublicKey shown = certificates(certOption, cert)[0].getPublicKey();
        String kind = shown.getAlgorithm();
        try {
            Signature proof = Signature.getInstance(
                    switch (kind) {
                        case "RSA" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> kind;
                    });
            proof.initSign(privateKey(keyOption, key, kind));
            byte[] signed = proof.sign();
            proof.initVerify(shown);
            if (!proof.verify(signed)) {
                throw new SignatureException();
            }
        } catch (GeneralSecurityException _) {
            throw unusable(keyOption, "is not the key of the first certificate in " + certOption + ".");
        }
    }

    Certificate[] certificates(String option, String path) {
        // The JDK's reader stops at any other kind of PEM block, such as a key in the same file.
        String blocks = read(option, path)
                .replaceAll("-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]+-----END [A-Z ]*PRIVATE KEY-----", "");
        Certificate[] found;
        try {
            found = CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(blocks.getBytes(UTF_8)))
                    .toArray(Certificate[]::new);
        } catch (CertificateException e) {
            found = new Certificate[0];
        }
        if (found.length == 0) {
            throw unusable(option, "holds no readable certificate. Give a PEM file with BEGIN CERTIFICATE in it.");
        }
        return found;
    }

    private PrivateKey privateKey(String option, String path, String algorithm) {
        Matcher pem = PKCS8.matcher(read(option, path));
        if (!pem.find()) {
            throw unusable(
                    option,
                    "is not an unencrypted PKCS#8 key (BEGIN PRIVATE KEY). Convert it with:"
                            + " openssl pkcs8 -topk8 -nocrypt -in old.key -out new.key");
        }
        try {
            return KeyFactory.getInstance(algorithm)
                    .generatePrivate(
                            new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(pem.group(1))));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw unusable(option, "is not a readable " + algorithm + " key, which the certificate needs.");
        }
    }

    private String read(String option, String path) {
        try {
            return new String(Files.readAllBytes(Path.of(path)), UTF_8);
        } catch (IOException e) {
            throw unusable(option, "names a file that cannot be read. Check that it exists, and its permissions.");
        }
    }

    // The store lives in memory only, and JKS spares the key derivation that PKCS12 would spend on it.
    static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    Refusal unusable(String option, String problem) {
        return Code.UNAVAILABLE.refusal(owner + option + " " + problem);
    }
}
