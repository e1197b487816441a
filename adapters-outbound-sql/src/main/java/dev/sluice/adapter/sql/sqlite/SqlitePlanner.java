package dev.sluice.adapter.sql.sqlite;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.Planner;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.advice.IndexKey;
import dev.sluice.domain.sql.dialect.NameRules;
import dev.sluice.domain.sql.dialect.sqlite.SqliteDialect;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** SQLite's part in index advice. */
final class SqlitePlanner implements Planner {
    /** An automatic index is built from the whole table, for this one statement. */
    private static final Pattern SCAN =
            Pattern.compile("SCAN (.+?)(?: USING .*| LEFT-JOIN)?|SEARCH (.+?)(?: USING AUTOMATIC .*)?");

    @Override
    public Optional<String> create(TableDetail table, List<IndexKey> keys) {
        NameRules names = SqliteDialect.SQLITE.names();
        return Optional.of("CREATE INDEX " + Planner.nameFor(table, keys) + " ON "
                + names.written(table.summary().name().name())
                + keys.stream()
                        .map(key -> spelt(key, names.written(key.column())))
                        .collect(Collectors.joining(", ", " (", ")")));
    }

    @Override
    public Waste wasteIn(List<Row> plan) {
        List<String> steps = Row.column(plan, 3);
        return new Waste(
                steps.stream()
                        .map(SCAN::matcher)
                        .filter(Matcher::matches)
                        .map(scan -> Objects.requireNonNullElse(scan.group(1), scan.group(2))
                                .toLowerCase(Locale.ROOT))
                        .collect(Collectors.toSet()),
                steps.contains("USE TEMP B-TREE FOR ORDER BY"));
    }

    private static String spelt(IndexKey key, String column) {
        return switch (key.form()) {
            case PLAIN -> column;
            case DESCENDING -> column + " DESC";
            // LIKE ignores case.
            case PREFIX -> column + " COLLATE NOCASE";
            case LOWER -> "lower(" + column + ")";
            case UPPER -> "upper(" + column + ")";
        };
    }
}
