package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.session.BatchTooLarge;
import dev.sluice.adapter.sql.session.Read;
import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs one call's catalog queries on the read pool. */
final class CatalogQueries implements Queries {
    private final SessionPool readers;
    private final @Nullable String schema;
    private final Deadline deadline;

    private final Map<Sql, List<Row>> fetchedAhead = new ConcurrentHashMap<>();

    CatalogQueries(SessionPool readers, @Nullable String schema, Deadline deadline) {
        this.readers = readers;
        this.schema = schema;
        this.deadline = deadline;
    }

    @Override
    public void each(String sql, List<String> params, Consumer<Row> consumer) {
        List<Row> ready = fetchedAhead.get(new Sql(sql, params));
        if (ready != null) {
            ready.forEach(consumer);
        } else {
            read(Read.whole(SqlText.of(sql, params), schema), true, consumer);
        }
    }

    @Override
    public void eachStored(String sql, Consumer<Row> consumer) {
        read(Read.whole(SqlText.of(sql), schema), false, consumer);
    }

    @Override
    public void expect(List<Sql> coming) {
        List<Sql> missing = coming.stream()
                .distinct()
                .filter(sql -> !fetchedAhead.containsKey(sql))
                .toList();
        if (missing.size() < 2) {
            return;
        }
        List<SqlText> texts = missing.stream()
                .map(sql -> SqlText.of(sql.text(), sql.params()))
                .toList();
        List<List<Row>> replies =
                missing.stream().<List<Row>>map(_ -> new ArrayList<>()).toList();
        try {
            readers.lend(schema, deadline, session -> {
                session.readCatalog(
                        texts,
                        schema,
                        replies.stream().map(reply -> into(reply::add)).toList());
                deadline.check();
                return replies;
            });
        } catch (Refusal failure) {
            if (failure.code() == Code.UNAVAILABLE || failure.code() == Code.TIMEOUT) {
                throw failure;
            }
            // Whichever query failed will say so if it is asked.
            return;
        }
        IntStream.range(0, missing.size()).forEach(n -> fetchedAhead.put(missing.get(n), replies.get(n)));
    }

    private void read(Read read, boolean onlyCatalog, Consumer<Row> consumer) {
        try {
            readers.lend(schema, deadline, session -> {
                if (onlyCatalog) {
                    session.readCatalog(read, into(consumer));
                } else {
                    session.read(read, into(consumer));
                }
                // On MySQL an interrupted function can return as if it had finished.
                deadline.check();
                return read;
            });
        } catch (BatchTooLarge _) {
            read(read.slowly(), onlyCatalog, consumer);
        }
    }

    private static Rows into(Consumer<Row> consumer) {
        return Rows.asNamedText((cells, names) -> consumer.accept(new Row(cells, names)));
    }
}
