package dev.sluice.bootstrap.serve;

import dev.sluice.adapter.common.oidc.OidcProvider;
import dev.sluice.adapter.common.oidc.OidcSettings;
import dev.sluice.adapter.common.tls.TlsMaterial;
import dev.sluice.application.doctor.Report;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigException;
import dev.sluice.bootstrap.config.ServerConfig;
import dev.sluice.bootstrap.config.SharedServerCheck;
import dev.sluice.domain.failure.Refusal;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Checks what {@code serve --http} needs. It takes no port, so it can run beside the server. */
public record ServerDoctor(Report report, Instant now) {
    private static final Duration TIME_TO_RENEW = Duration.ofDays(14);

    /** A shared server needs no {@code [server]}, but it is of no use without a {@code who}. */
    public static boolean appliesTo(Config config) {
        return config.server().written()
                || config.connections().stream()
                        .anyMatch(entry -> !entry.spec().audience().who().isEmpty());
    }

    public void check(Config config) {
        ServerConfig server = config.server();
        report.heading("Shared server", server.origin(server.port()).toString());
        try {
            SharedServerCheck.require(config);
            report.ok("serve --http accepts the connections' settings.");
        } catch (ConfigException refused) {
            String.valueOf(refused.getMessage()).lines().forEach(report::fail);
        }
        openToNobody(config).forEach(report::warn);
        try {
            if (server.tlsCert() != null && server.tlsKey() != null) {
                checkDates(TlsMaterial.served(server.tlsCert(), server.tlsKey()));
            }
        } catch (Refusal unusable) {
            report.fail(unusable.getMessage());
        }
        try {
            if (server.oidc() != null) {
                checkProvider(server.oidc());
            }
        } catch (Refusal unusable) {
            report.fail(unusable.getMessage());
        }
    }

    /** A sentence about each connection that has no {@code who}. */
    static List<String> openToNobody(Config config) {
        return config.connections().stream()
                .filter(entry -> entry.spec().audience().who().isEmpty())
                .map(entry -> entry.spec().name() + " is open to nobody. Name people or groups in its who.")
                .toList();
    }

    private void checkDates(X509Certificate certificate) {
        Instant first = certificate.getNotBefore().toInstant();
        Instant last = certificate.getNotAfter().toInstant();
        if (now.isBefore(first) || now.isAfter(last)) {
            report.fail("tls_cert is valid only from " + first + " to " + last + ", so clients will refuse it.");
        } else if (now.plus(TIME_TO_RENEW).isAfter(last)) {
            report.warn("tls_cert expires at " + last + ". Renew it, and send the server SIGHUP.");
        } else {
            report.ok("tls_key is the key of tls_cert, which is valid until " + last + ".");
        }
    }

    private void checkProvider(OidcSettings settings) {
        OidcProvider provider = new OidcProvider(settings);
        int keys = provider.countKeys();
        if (keys == 0) {
            report.fail("The identity provider lists no public key for signatures, so none of its tokens will hold.");
        } else {
            report.ok(settings.issuer() + " answers, with " + Report.count(keys, "key") + " for signatures.");
        }
        // Each refuses if it is missing, and no login works without it.
        List.of("authorization_endpoint", "token_endpoint").forEach(provider::endpoint);
        if (!provider.listed("code_challenge_methods_supported").contains("S256")) {
            report.warn("The identity provider does not list PKCE with S256, without which a client may not log in.");
        }
        if (settings.clientId() == null) {
            report.note("Without client_id under [server.oidc], only console tokens sign in to the console.");
        }
    }
}
