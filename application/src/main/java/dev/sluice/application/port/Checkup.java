package dev.sluice.application.port;

import dev.sluice.domain.connection.Permission;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code sluice doctor} learns from a server.
 *
 * @param tls the protocol in use, or null if the connection is not encrypted
 * @param held the permissions that the account really has; null if the server will not say
 * @param excess privileges beyond {@code access}, in the server's own words
 * @param grants statements that would make an account with just the connection's {@code access}
 */
public record Checkup(
        String version,
        @Nullable String tls,
        @Nullable Set<Permission> held,
        List<String> excess,
        List<String> grants) {}
