package dev.sluice.application.port.out;

import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.application.port.out.TableDetail.ForeignKey;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a {@link Catalog} says of all that it covers at once. Like the catalog, it leaves out nothing for the rules. */
public interface WholeSchema {
    /** Every listed table, in a few queries. Its extras are settings: no size, count or time, which differ between equals. */
    List<TableDetail> tables();

    default List<ForeignKey> foreignKeys() {
        return List.of();
    }

    /** The routines and types, without the cost of their definitions. */
    default List<TableSummary> objectNames() {
        return List.of();
    }

    /** Those of this name in any case, or for null all that belong to no extension. */
    default List<SchemaObject> objects(@Nullable TableName named) {
        return List.of();
    }

    /** The kinds of thing, such as {@code trigger}, that the account is not shown. Their absence then means nothing. */
    default Set<String> unseenKinds() {
        return Set.of();
    }

    /** Schemas that the account can use and that listings do not cover. */
    default List<String> otherSchemas() {
        return List.of();
    }

    /** The tables in one of {@link #otherSchemas}. */
    default List<TableName> tablesIn(String otherSchema) {
        return List.of();
    }
}
