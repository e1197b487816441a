package dev.sluice.adapter.mcp.http;

import dev.sluice.adapter.common.oidc.InvalidToken;
import dev.sluice.adapter.common.oidc.OidcProvider;
import dev.sluice.adapter.common.rate.Paces;
import dev.sluice.application.port.out.IssuedTokens;
import dev.sluice.application.port.out.Log;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.Identity;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Finds who sent a request, by its bearer token alone. Nothing else authenticates: no cookie, session or query string. */
public final class Bearers {
    static final String METADATA_PATH = "/.well-known/oauth-protected-resource";

    private static final String SCHEME = "Bearer ";

    /** A sender who ignores a 429 still gets only one try a second from each connection. */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final IssuedTokens tokens;
    private final @Nullable OidcProvider provider;
    private final URI origin;
    private final Paces falseTokens;

    public Bearers(IssuedTokens tokens, @Nullable OidcProvider provider, URI origin, Paces falseTokens) {
        this.tokens = tokens;
        this.provider = provider;
        this.origin = origin;
        this.falseTokens = falseTokens;
    }

    /** Asks the store and the provider now, so that the operator hears of a fault before the first person meets it. */
    void prepare(Log log) {
        try {
            var _ = tokens.holderOf("");
            if (provider != null) {
                var _ = provider.endpoint("jwks_uri");
            }
        } catch (Refusal failure) {
            log.warn(failure.getMessage());
        }
    }

    /** Rejects the request unless its token holds. Refuses if the store or the provider that would know has failed. */
    Identity senderOf(Request request) {
        String header = request.getHeaders().get(HttpHeader.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            throw unauthorized(List.of(), "Send a token, in the header Authorization: Bearer TOKEN.");
        }
        try {
            return holderOf(header.substring(SCHEME.length()).strip());
        } catch (InvalidToken invalid) {
            limit(invalid, Request.getRemoteAddr(request));
            throw unauthorized(List.of("error=\"invalid_token\""), String.valueOf(invalid.getMessage()));
        }
    }

    /** The document of RFC 9728, which tells a client where to log in. Without a provider there is nowhere. */
    Value metadata() {
        if (provider == null) {
            throw new Rejection(HttpStatus.NOT_FOUND_404, "This server has no login. Ask its operator for a token.");
        }
        return new Fields()
                .put("resource", origin + McpRoute.PATH)
                .put("resource_name", "Sluice")
                .put(
                        "authorization_servers",
                        Value.texts(List.of(provider.settings().issuer())))
                .put("bearer_methods_supported", Value.texts(List.of("header")))
                .putUnlessEmpty("scopes_supported", provider.settings().scopes())
                .build();
    }

    private Identity holderOf(String token) {
        if (provider != null && !token.startsWith(IssuedTokens.PREFIX)) {
            return provider.identityIn(token, provider.settings().audience(), null);
        }
        IssuedTokens.Holder holder = tokens.holderOf(token)
                .orElseThrow(() -> new InvalidToken("The token is not known, or has been removed. Ask for a new one."));
        // If it worked here, someone would give it to their agent, which could then approve its own writes.
        if (holder.console()) {
            throw new InvalidToken("This token is for signing in to the console, and no agent may hold it. Have it"
                    + " removed, and ask for one without --console.");
        }
        return holder.identity();
    }

    /**
     * Behind a proxy, everyone has a stranger's address. So only a token that has failed is counted or held up, and not one
     * that has merely expired: its client needs the 401 to fetch a new one.
     */
    private void limit(InvalidToken invalid, String address) {
        long seconds = invalid.isExpired() ? 0 : falseTokens.take(address);
        if (seconds > 0) {
            throw new Rejection(
                            HttpStatus.TOO_MANY_REQUESTS_429,
                            invalid.getMessage()
                                    + " Too many such tokens have come from this address (requests_per_minute).")
                    .with(HttpHeader.RETRY_AFTER, Long.toString(seconds))
                    .after(PAUSE);
        }
    }

    private Rejection unauthorized(List<String> error, String reason) {
        List<String> challenge = new ArrayList<>(List.of("realm=\"sluice\""));
        challenge.addAll(error);
        if (provider != null) {
            challenge.add("resource_metadata=\"" + origin + METADATA_PATH + McpRoute.PATH + "\"");
        }
        return new Rejection(HttpStatus.UNAUTHORIZED_401, reason)
                .with(HttpHeader.WWW_AUTHENTICATE, SCHEME + String.join(", ", challenge));
    }
}
