package dev.sluice.adapter.web.signin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.adapter.common.oidc.InvalidToken;
import dev.sluice.adapter.common.oidc.OidcProvider;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.secret.Secret;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * OpenID Connect's code flow. One random value, which the browser keeps in a cookie, is PKCE's verifier and yields the state
 * and the nonce. So any replica can finish a login that another began, and only for the browser that began it.
 */
public final class ProviderLogin {
    public static final String CALLBACK = "/sign-in/callback";

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final OidcProvider provider;
    private final String clientId;
    private final BrowserSessions sessions;

    /** The value for the browser to keep, and the address to send it to. */
    public record Attempt(String verifier, String address) {}

    public ProviderLogin(OidcProvider provider, String clientId, BrowserSessions sessions) {
        this.provider = provider;
        this.clientId = clientId;
        this.sessions = sessions;
    }

    public Attempt begin() {
        String verifier = Randoms.fresh();
        URI endpoint = provider.endpoint("authorization_endpoint");
        String scopes = Stream.concat(Stream.of("openid", "profile", "email"), provider.settings().scopes().stream())
                .distinct()
                .collect(Collectors.joining(" "));
        String query = form(Map.of(
                "response_type",
                "code",
                "client_id",
                clientId,
                "redirect_uri",
                sessions.origin() + CALLBACK,
                "scope",
                scopes,
                "state",
                state(verifier),
                "nonce",
                nonce(verifier),
                "code_challenge",
                Randoms.hash(verifier),
                "code_challenge_method",
                "S256"));
        return new Attempt(verifier, endpoint + (endpoint.getRawQuery() == null ? "?" : "&") + query);
    }

    /** Whether the provider's answer is to the attempt of the browser that brings it. */
    public static boolean answers(String verifier, String state) {
        return !verifier.isEmpty() && Randoms.same(state(verifier), state);
    }

    /** Returns the session's cookie, or throws {@link InvalidToken} if the provider does not vouch for anyone. */
    public String finish(String verifier, String code) {
        Value answer = redeem(Map.of(
                "grant_type",
                "authorization_code",
                "code",
                code,
                "redirect_uri",
                sessions.origin() + CALLBACK,
                "code_verifier",
                verifier));
        String idToken = Trees.text(answer, "id_token");
        if (idToken == null) {
            throw new InvalidToken("The provider gave no ID token ("
                    + Objects.requireNonNullElse(Trees.text(answer, "error"), "and no reason")
                    + "). If that happens again, check client_id and client_secret under [server.oidc].");
        }
        Identity person = provider.identityIn(idToken, clientId, nonce(verifier));
        String refreshToken = Trees.text(answer, "refresh_token");
        return refreshToken == null
                ? sessions.begin(person, null)
                : sessions.begin(new BrowserSessions.Word(person, refreshToken));
    }

    /** Asks the provider again about the person of a session that has run out. Empty if they must sign in again. */
    public Optional<Identity> renew(String cookie) {
        return sessions.renew(cookie, refreshToken -> {
            Value answer = redeem(Map.of("grant_type", "refresh_token", "refresh_token", refreshToken));
            try {
                return Optional.ofNullable(Trees.text(answer, "id_token"))
                        .map(idToken -> new BrowserSessions.Word(
                                provider.identityIn(idToken, clientId, null),
                                Objects.requireNonNullElse(Trees.text(answer, "refresh_token"), refreshToken)));
            } catch (InvalidToken _) {
                return Optional.empty();
            }
        });
    }

    private Value redeem(Map<String, String> grant) {
        HttpRequest.Builder request = HttpRequest.newBuilder(provider.endpoint("token_endpoint"))
                .timeout(PATIENCE)
                .header("Accept", "application/json")
                .header("Content-Type", "application/x-www-form-urlencoded");
        String body = form(grant);
        Secret secret = provider.settings().clientSecret();
        if (secret == null) {
            body += "&client_id=" + encoded(clientId);
        } else {
            byte[] pair = (encoded(clientId) + ":" + encoded(secret.reveal())).getBytes(UTF_8);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(pair));
        }
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            request.POST(HttpRequest.BodyPublishers.ofString(body));
            return new JacksonJson()
                    .parse(http.send(request.build(), HttpResponse.BodyHandlers.ofString())
                            .body());
        } catch (IOException | Refusal _) {
            throw Code.UNAVAILABLE.refusal("The identity provider's token endpoint gave no answer that can be read.");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Code.UNAVAILABLE.refusal("The server is stopping.");
        }
    }

    private static String state(String verifier) {
        return Randoms.hash("state " + verifier);
    }

    private static String nonce(String verifier) {
        return Randoms.hash("nonce " + verifier);
    }

    private static String form(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + encoded(field.getValue()))
                .collect(Collectors.joining("&"));
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
