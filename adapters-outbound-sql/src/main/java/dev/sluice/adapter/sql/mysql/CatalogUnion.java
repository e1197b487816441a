package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Reads several catalog queries as one. That needs each one's columns, so the first time a query runs alone. */
final class CatalogUnion {
    /** By a query's text, which holds no name of a table. */
    private final Map<String, List<Column>> columns = new ConcurrentHashMap<>();

    interface Reader {
        void read(SqlText query, Rows rows) throws SQLException;
    }

    void read(List<SqlText> queries, List<Rows> rows, Reader reader) throws SQLException {
        List<List<Column>> known = queries.stream()
                .map(query -> columns.getOrDefault(query.sql(), List.of()))
                .toList();
        if (known.contains(List.<Column>of())) {
            for (int n = 0; n < queries.size(); n++) {
                reader.read(queries.get(n), noting(queries.get(n), rows.get(n)));
            }
            return;
        }
        IntStream.range(0, rows.size()).forEach(n -> rows.get(n).begin(known.get(n)));
        String union =
                MySqlCatalogText.union(queries, known.stream().map(List::size).toList());
        reader.read(SqlText.of(union), Rows.asText(cells -> {
            int n = Integer.parseInt(Objects.requireNonNull(cells.getFirst()));
            rows.get(n)
                    .add(cells.subList(1, 1 + known.get(n).size()).stream()
                            .map(cell -> Value.of(cell))
                            .toList());
        }));
    }

    private Rows noting(SqlText query, Rows rows) {
        return new Rows() {
            @Override
            public void begin(List<Column> described) {
                columns.put(query.sql(), described);
                rows.begin(described);
            }

            @Override
            public boolean add(List<Value> cells) {
                return rows.add(cells);
            }

            @Override
            public boolean wantsText() {
                return true;
            }
        };
    }
}
