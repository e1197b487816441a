package dev.sluice.adapter.common.oidc;

import dev.sluice.domain.secret.Secret;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code [server.oidc]} says.
 *
 * @param audience what an access token must have been issued for
 * @param groupsClaim a claim's name, or a path of names with dots between
 * @param scopes what a client should ask the provider for
 * @param clientId the console's own registration with the provider
 */
public record OidcSettings(
        String issuer,
        String audience,
        String nameClaim,
        String groupsClaim,
        List<String> scopes,
        @Nullable String clientId,
        @Nullable Secret clientSecret) {}
