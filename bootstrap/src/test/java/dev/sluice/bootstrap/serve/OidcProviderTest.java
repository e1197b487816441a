package dev.sluice.bootstrap.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.sluice.adapter.common.oidc.InvalidToken;
import dev.sluice.adapter.common.oidc.OidcProvider;
import dev.sluice.adapter.common.oidc.OidcSettings;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.Identity;
import dev.sluice.testing.TinyProvider;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OidcProviderTest {
    private final TinyProvider issuer = new TinyProvider();

    @AfterEach
    void stop() {
        issuer.close();
    }

    @ParameterizedTest
    @CsvSource({
        "groups, flat",
        "realm_access.roles, nested",
        "https://example.com/team, dotted",
        "groups.absent,",
        "absent,"
    })
    void groupsComeFromTheNamedClaim(String claim, String group) {
        String token = issuer.sign(issuer.claims("ana")
                .claim("groups", List.of("flat", 7))
                .claim("realm_access", Map.of("roles", List.of("nested")))
                .claim("https://example.com/team", "dotted"));

        assertThat(check(provider(issuer.issuer(), claim), token))
                .isEqualTo(new Identity("ana", group == null ? Set.of() : Set.of(group), Identity.Source.PROVIDER));
    }

    @Test
    void tokensWithAnUnknownKeyStayInvalidAndLockNobodyOut() throws Exception {
        OidcProvider provider = provider(issuer.issuer(), "groups");
        SignedJWT stranger = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.ES256).keyID("other").build(),
                issuer.claims("ana").build());
        stranger.sign(new ECDSASigner(new ECKeyGenerator(Curve.P_256).generate()));

        for (int i = 0; i < 5; i++) {
            assertThatThrownBy(() -> check(provider, stranger.serialize())).isInstanceOf(InvalidToken.class);
        }
        issuer.close();
        assertThat(check(provider, issuer.token("ana")).name()).isEqualTo("ana");
    }

    @Test
    void aProviderThatIsDownIsNotBlamedOnTheToken() {
        OidcProvider provider = provider(issuer.issuer(), "groups");
        provider.endpoint("jwks_uri");
        issuer.close();

        for (int i = 0; i < 5; i++) {
            assertThatThrownBy(() -> check(provider, issuer.token("ana"))).isInstanceOf(Refusal.class);
        }
    }

    @Test
    void anIssuerThatDiffersByASlashIsNamed() {
        assertThatThrownBy(() -> check(provider(issuer.issuer() + "/", "groups"), issuer.token("ana")))
                .hasMessageContaining("names another issuer");
    }

    @Test
    void anAddressThatIsNotVerifiedNamesNobody() {
        OidcProvider provider = new OidcProvider(
                new OidcSettings(issuer.issuer(), TinyProvider.AUDIENCE, "email", "groups", List.of(), null, null));
        JWTClaimsSet.Builder claims = issuer.claims("ana").claim("email", "ana@example.com");

        assertThat(check(provider, issuer.sign(claims.claim("email_verified", true)))
                        .name())
                .isEqualTo("ana@example.com");
        assertThatThrownBy(() -> check(provider, issuer.sign(claims.claim("email_verified", false))))
                .hasMessageContaining("not verified");
    }

    private static Identity check(OidcProvider provider, String token) {
        return provider.identityIn(token, TinyProvider.AUDIENCE, null);
    }

    private static OidcProvider provider(String issuer, String groupsClaim) {
        return new OidcProvider(new OidcSettings(
                issuer, TinyProvider.AUDIENCE, "preferred_username", groupsClaim, List.of(), null, null));
    }
}
