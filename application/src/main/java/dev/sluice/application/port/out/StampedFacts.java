package dev.sluice.application.port.out;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Map;

/**
 * Facts, with what their store needs to confirm them in a later read.
 *
 * @param stamps for each name, in a form that only the store reads. Empty if the facts serve this call alone.
 */
public record StampedFacts(CatalogFacts facts, Map<TableName, List<String>> stamps) {}
