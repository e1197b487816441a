package dev.sluice.adapter.common.oidc;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.Identity;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One provider. It is first asked when a token needs it, so a server starts while its provider is down. While it cannot be
 * reached, its methods refuse with {@code unavailable}.
 */
public final class OidcProvider {
    private static final int PATIENCE_MS = 5_000;
    private static final int MOST_BYTES = 1 << 20;
    private static final Duration KEYS_OUTLAST_OUTAGE = Duration.ofHours(1);

    private final OidcSettings settings;
    private final ResourceRetriever http = new DefaultResourceRetriever(PATIENCE_MS, PATIENCE_MS, MOST_BYTES);
    private volatile @Nullable Discovered discovered;
    private volatile boolean lastFetchFailed;

    private record Discovered(Map<String, Object> document, JWSKeySelector<SecurityContext> keys) {}

    public OidcProvider(OidcSettings settings) {
        this.settings = settings;
    }

    public OidcSettings settings() {
        return settings;
    }

    /** An address from the provider's discovery document, such as {@code token_endpoint}. */
    public URI endpoint(String name) {
        return endpoint(discovered().document(), name);
    }

    /** A list from the provider's discovery document, such as {@code scopes_supported}. Empty if it has none. */
    public List<?> listed(String name) {
        return discovered().document().get(name) instanceof List<?> items ? items : List.of();
    }

    /** Fetches the keys that tokens would be checked with, and counts them. */
    public int countKeys() {
        try {
            return JWKSet.parse(fetchKeys(endpoint("jwks_uri").toURL()).getContent())
                    .filter(new JWKMatcher.Builder()
                            .keyUses(KeyUse.SIGNATURE, null)
                            .build())
                    .toPublicJWKSet()
                    .size();
        } catch (IOException | ParseException e) {
            throw unreachable("its keys could not be fetched (" + e.getClass().getSimpleName() + ")");
        }
    }

    /**
     * Checks an access token or an ID token, and throws {@link InvalidToken} unless it holds. Both kinds are read alike, so
     * that a person has one name for their agent and in the console.
     *
     * @param nonce what an ID token must repeat from the request for it
     */
    public Identity identityIn(String token, String audience, @Nullable String nonce) {
        JWTClaimsSet claims = verified(token, audience, nonce);
        if (!(claims.getClaim(settings.nameClaim()) instanceof String name) || name.isBlank()) {
            throw new InvalidToken("The token has no " + settings.nameClaim() + " claim. Have the provider add it, or"
                    + " name another with name_claim under [server.oidc].");
        }
        // At many providers, anyone can type in another's address.
        if (settings.nameClaim().equals("email")
                && String.valueOf(claims.getClaim("email_verified")).equals("false")) {
            throw new InvalidToken("The provider has not verified this e-mail address. Confirm it there first.");
        }
        return new Identity(name, groupsIn(claims.getClaims()), Identity.Source.PROVIDER);
    }

    private JWTClaimsSet verified(String token, String audience, @Nullable String nonce) {
        try {
            SignedJWT parsed = SignedJWT.parse(token);
            DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
            processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                    JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
            processor.setJWSKeySelector(discovered().keys());
            JWTClaimsSet.Builder exact = new JWTClaimsSet.Builder().issuer(settings.issuer());
            if (nonce != null) {
                exact.claim("nonce", nonce);
            }
            processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(audience, exact.build(), Set.of("exp")));
            return processor.process(parsed, null);
        } catch (ParseException _) {
            throw new InvalidToken("The token is neither one of Sluice's nor a signed JWT.");
        } catch (KeySourceException e) {
            // Nimbus fetches only twice in half a minute, however many tokens name a key that it lacks.
            throw e instanceof RateLimitReachedException && !lastFetchFailed
                    ? new InvalidToken("The token is signed with a key that the provider does not list.")
                    : unreachable("its keys could not be fetched");
        } catch (BadJOSEException | JOSEException e) {
            throw new InvalidToken(
                    "The token is not valid here: " + e.getMessage() + ".", e instanceof ExpiredJWTException);
        }
    }

    /** A claim's own name may hold dots, as {@code https://example.com/groups} does. */
    private Set<String> groupsIn(Map<String, Object> claims) {
        Object found = claims.get(settings.groupsClaim());
        if (found == null) {
            found = claims;
            for (String step : settings.groupsClaim().split("\\.", -1)) {
                found = found instanceof Map<?, ?> inner ? inner.get(step) : null;
            }
        }
        Stream<?> groups = found instanceof List<?> several ? several.stream() : Stream.ofNullable(found);
        return groups.filter(String.class::isInstance).map(String.class::cast).collect(Collectors.toSet());
    }

    /** Threads that race here fetch the same document, which is better than waiting for each other's time-outs. */
    private Discovered discovered() {
        Discovered known = discovered;
        if (known == null) {
            known = discover();
            discovered = known;
        }
        return known;
    }

    private Discovered discover() {
        try {
            URI address = URI.create(settings.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration");
            Map<String, Object> document =
                    JSONObjectUtils.parse(http.retrieveResource(address.toURL()).getContent());
            if (!settings.issuer().equals(document.get("issuer"))) {
                throw unreachable("its discovery document names another issuer. The two must match to the last slash");
            }
            JWKSource<SecurityContext> keys = JWKSourceBuilder.<SecurityContext>create(
                            endpoint(document, "jwks_uri").toURL(), this::fetchKeys)
                    .refreshAheadCache(false)
                    .outageTolerant(KEYS_OUTLAST_OUTAGE.toMillis())
                    .build();
            // Only algorithms with a public key: under a shared one, whoever can check a token can also make one.
            return new Discovered(document, new JWSVerificationKeySelector<>(JWSAlgorithm.Family.SIGNATURE, keys));
        } catch (IOException | ParseException e) {
            throw unreachable(
                    "its discovery document could not be read (" + e.getClass().getSimpleName() + ")");
        }
    }

    private Resource fetchKeys(URL address) throws IOException {
        lastFetchFailed = true;
        Resource keys = http.retrieveResource(address);
        lastFetchFailed = false;
        return keys;
    }

    private URI endpoint(Map<String, Object> document, String name) {
        String scheme = settings.issuer().startsWith("https:") ? "https://" : "http";
        try {
            if (document.get(name) instanceof String address && address.startsWith(scheme)) {
                return new URI(address);
            }
        } catch (URISyntaxException _) {
            // It is as good as absent.
        }
        throw unreachable("its discovery document has no " + name + " that is as secure as its issuer");
    }

    private static Refusal unreachable(String why) {
        return Code.UNAVAILABLE.refusal("The identity provider cannot be used: " + why + ".");
    }
}
