package dev.sluice.adapter.sql.catalog;

import dev.sluice.application.port.out.CatalogReply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs Sluice's own catalog queries, on a read-only connection whose current schema is the call's. */
public interface Queries {
    /**
     * Streams one query's rows, each cell as the driver's text. The consumer runs no query of its own.
     *
     * @param params bound as strings to the query's {@code ?}
     * @throws Refusal for every failure
     */
    void each(String sql, List<String> params, Consumer<Row> consumer);

    /** The same for a query of a user's table, which may be a view that runs any function. */
    default void eachStored(String sql, Consumer<Row> consumer) {
        each(sql, List.of(), consumer);
    }

    /** Says which queries are likely to follow, so that they can share a round trip. Each is a plain SELECT of few rows. */
    default void expect(List<Sql> coming) {}

    /** If the last reply is to be confirmed by later reads, has them confirm this one, which changes whenever it does. */
    default void confirmLastBy(CatalogReply cheaper) {}

    default <T> List<T> list(String sql, List<String> params, Function<Row, T> read) {
        List<T> items = new ArrayList<>();
        each(sql, params, row -> items.add(read.apply(row)));
        return items;
    }

    default List<Row> rows(String sql, String... params) {
        return list(sql, List.of(params), row -> row);
    }

    /** The first cell of each row. */
    default List<String> texts(String sql, String... params) {
        return list(sql, List.of(params), row -> row.text(0));
    }
}
