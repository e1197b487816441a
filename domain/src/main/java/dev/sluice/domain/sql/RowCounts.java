package dev.sluice.domain.sql;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Dialect;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Term;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Queries that count what a write would touch, made only of parts of the write that have been judged. */
final class RowCounts {
    private RowCounts() {}

    static List<SqlText> of(Parsed parsed, Placeholders values) {
        if (parsed.statement() instanceof Statement.Definition definition) {
            Dialect dialect = parsed.tokens().dialect();
            return definition.emptied().stream()
                    .map(table -> values.builder()
                            .text("SELECT count(*) FROM " + quoted(table, dialect))
                            .build())
                    .toList();
        }
        Statement runs = parsed.statement() instanceof Statement.Explain explain && explain.analyzes()
                ? explain.inner()
                : parsed.statement();
        List<Term.Change> changes = parsed.mentions().changes();
        // Counting must not advance a sequence or run another change, and a part of the statement would not see its
        // CTEs.
        if (runs instanceof Statement.Data(Query query) && query.ctes().isEmpty() && changes.size() == 1) {
            Reach reach = changes.getFirst().reach();
            if (reach != null && (reach instanceof Reach.Listed || !Permissions.changesSequence(parsed.mentions()))) {
                return List.of(count(reach, values.builder()).build());
            }
        }
        return List.of();
    }

    static String quoted(TableName table, Dialect dialect) {
        String schema = table.schema();
        return (schema == null ? "" : dialect.quote(schema) + ".") + dialect.quote(table.name());
    }

    private static Placeholders.Builder count(Reach reach, Placeholders.Builder sql) {
        return switch (reach) {
            case Reach.Listed(int rows) -> sql.text("SELECT " + rows);
            case Reach.Matched(Reach.Span tables, Reach.Span filter) ->
                sql.text("SELECT count(*) FROM (SELECT 1 AS one FROM ")
                        .tokens(tables)
                        .text(" ")
                        .tokens(filter)
                        .text(") AS counted");
            case Reach.Selected(Reach.Span query, int width) -> {
                // A derived table may not repeat a column name, and the rows of an INSERT often do.
                String columns =
                        IntStream.range(0, width).mapToObj(i -> "c" + i).collect(Collectors.joining(", ", "(", ")"));
                yield sql.text("WITH sluice_counted" + (width == 0 ? "" : columns) + " AS (")
                        .tokens(query)
                        .text(") SELECT count(*) FROM sluice_counted");
            }
        };
    }
}
