package dev.sluice.application.port.out;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one of a store's catalog queries gave. The facts made from it hold for as long as the query gives the same.
 *
 * @param rows as text, in an order that the facts do not depend on
 */
public record CatalogReply(String query, List<String> params, List<List<@Nullable String>> rows) {}
