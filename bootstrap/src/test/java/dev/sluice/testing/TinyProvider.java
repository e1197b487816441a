package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jose.util.Base64;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** As much of an OpenID Connect provider as the tests need: discovery, a key, tokens signed with it, and the code flow. */
public final class TinyProvider implements AutoCloseable {
    public static final String AUDIENCE = "sluice";

    /** What follows {@link #table} to give the console its login. */
    public static final String CONSOLE_CLIENT = "client_id = \"console\"\nclient_secret = \"a+b:c\"\n";

    private final ECKey key =
            Unchecked.get(() -> new ECKeyGenerator(Curve.P_256).keyID("k1").generate());
    private final HttpServer server =
            Unchecked.get(() -> HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0));

    private final Map<String, Grant> grants = new ConcurrentHashMap<>();

    private final Map<String, String> refreshed = new ConcurrentHashMap<>();

    private record Grant(Map<String, String> asked, String name, String idToken) {}

    public TinyProvider() {
        serve("/.well-known/openid-configuration", _ -> """
                {"issuer":"%1$s","jwks_uri":"%1$s/keys","authorization_endpoint":"%1$s/login","token_endpoint":"%1$s/token"}""".formatted(issuer()));
        serve("/token", this::redeem);
        serve("/keys", _ -> new JWKSet(key.toPublicJWK()).toString());
        server.start();
    }

    public String issuer() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    public String table() {
        return "[server.oidc]\nissuer = \"%s\"\naudience = \"%s\"\n".formatted(issuer(), AUDIENCE);
    }

    public String token(String name, String... groups) {
        return sign(claims(name).claim("groups", List.of(groups)));
    }

    /** The claims of a sound token, for a test to spoil. */
    public JWTClaimsSet.Builder claims(String name) {
        return new JWTClaimsSet.Builder()
                .issuer(issuer())
                .audience(AUDIENCE)
                .subject(UUID.randomUUID().toString())
                .claim("preferred_username", name)
                .expirationTime(Date.from(Instant.now().plus(Duration.ofHours(1))));
    }

    public String sign(JWTClaimsSet.Builder claims) {
        JWSHeader header = new JWSHeader.Builder(JWSAlgorithm.ES256)
                .keyID(key.getKeyID())
                .type(new JOSEObjectType("at+jwt"))
                .build();
        SignedJWT token = new SignedJWT(header, claims.build());
        Unchecked.run(() -> token.sign(new ECDSASigner(key)));
        return token.serialize();
    }

    /**
     * Acts as the login page that a browser was sent to.
     *
     * @param spoil changes the claims of the ID token
     * @return the path and query to which it sends the browser back
     */
    public String logIn(String address, String name, UnaryOperator<JWTClaimsSet.Builder> spoil) {
        assertThat(address).startsWith(issuer() + "/login?");
        Map<String, String> asked = fields(URI.create(address).getRawQuery());
        assertThat(asked).containsEntry("response_type", "code").containsEntry("code_challenge_method", "S256");
        String code = UUID.randomUUID().toString();
        JWTClaimsSet.Builder claims =
                claims(name).audience(asked.get("client_id")).claim("nonce", asked.get("nonce"));
        grants.put(code, new Grant(asked, name, sign(spoil.apply(claims))));
        return URI.create(asked.get("redirect_uri")).getPath() + "?code=" + code + "&state=" + asked.get("state");
    }

    /** Lets the console renew this person's session once, with these groups. */
    public void allowRefresh(String name, String... groups) {
        refreshed.put(name, sign(claims(name).audience("console").claim("groups", List.of(groups))));
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private String redeem(HttpExchange exchange) {
        Map<String, String> form = fields(new String(Unchecked.get(exchange.getRequestBody()::readAllBytes), UTF_8));
        if (form.get("grant_type").equals("refresh_token")) {
            String idToken = refreshed.remove(form.get("refresh_token"));
            return idToken == null ? "{\"error\":\"invalid_grant\"}" : "{\"id_token\":\"" + idToken + "\"}";
        }
        Grant grant = grants.remove(form.get("code"));
        Base64URL challenge = Base64URL.encode(Unchecked.get(() -> MessageDigest.getInstance("SHA-256"))
                .digest(form.get("code_verifier").getBytes(UTF_8)));
        boolean sound = grant != null
                && grant.asked().get("code_challenge").equals(challenge.toString())
                && grant.asked().get("redirect_uri").equals(form.get("redirect_uri"))
                && ("Basic " + Base64.encode("console:a%2Bb%3Ac"))
                        .equals(exchange.getRequestHeaders().getFirst("Authorization"));
        return sound
                ? "{\"id_token\":\"" + grant.idToken() + "\",\"refresh_token\":\"" + grant.name() + "\"}"
                : "{\"error\":\"invalid_grant\"}";
    }

    private static Map<String, String> fields(String form) {
        return Stream.of(form.split("&", -1))
                .map(field -> field.split("=", 2))
                .collect(Collectors.toMap(field -> field[0], field -> URLDecoder.decode(field[1], UTF_8)));
    }

    private void serve(String path, Function<HttpExchange, String> answer) {
        server.createContext(path, exchange -> {
            try (exchange) {
                String json = answer.apply(exchange);
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(json.getBytes(UTF_8));
            }
        });
    }
}
