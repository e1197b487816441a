package dev.sluice.domain.rule;

import org.jspecify.annotations.Nullable;

/**
 * Who made a call.
 *
 * @param user over stdio, the operating system's user that Sluice and its client run as. On a shared server, the
 *     provider's name for them, such as {@code ana}, or a token's, such as {@code token:ci}.
 * @param client the name that their client gives itself. Nothing proves it.
 */
public record Requester(String user, @Nullable String client) {}
