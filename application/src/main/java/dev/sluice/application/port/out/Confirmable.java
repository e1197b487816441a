package dev.sluice.application.port.out;

import java.util.List;

/**
 * What a catalog answered, and how a later read can tell that it still would.
 *
 * @param replies what that read must have the server confirm; none if the answer cannot be confirmed
 */
public record Confirmable<T>(T answer, List<CatalogReply> replies) {}
