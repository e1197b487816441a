package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.session.Rows;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Reads several catalog queries as one. That needs each one's columns, so the first time a query runs alone. */
final class CatalogUnion {
    /** By a query's text, which holds no name of a table. */
    private final Map<String, List<Column>> columns = new ConcurrentHashMap<>();

    interface Reader {
        void read(SqlText query, Rows rows) throws SQLException;
    }

    void read(List<SqlText> queries, List<Rows> rows, Reader reader) throws SQLException {
        List<SqlText> joined = new ArrayList<>();
        List<Rows> takers = new ArrayList<>();
        List<Integer> widths = new ArrayList<>();
        for (int n = 0; n < queries.size(); n++) {
            List<Column> known = columns.get(queries.get(n).sql());
            if (known == null) {
                reader.read(queries.get(n), noting(queries.get(n), rows.get(n)));
            } else {
                rows.get(n).begin(known);
                joined.add(queries.get(n));
                takers.add(rows.get(n));
                widths.add(known.size());
            }
        }
        if (joined.isEmpty()) {
            return;
        }
        reader.read(SqlText.of(MySqlCatalogText.union(joined, widths)), Rows.asText(cells -> {
            int n = Integer.parseInt(Objects.requireNonNull(cells.getFirst()));
            takers.get(n)
                    .add(cells.subList(1, 1 + widths.get(n)).stream()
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
