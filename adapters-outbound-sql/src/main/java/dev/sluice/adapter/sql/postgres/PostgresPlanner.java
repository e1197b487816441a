package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Planner;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.advice.IndexKey;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.NameRules;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** PostgreSQL's part in index advice. */
final class PostgresPlanner implements Planner {
    /** A partition is scanned under its parent's alias and a number. */
    private static final Pattern SCAN = Pattern.compile("seq scan on (?:.* )?\"?([^\" ]+?)(_[0-9]+)?\"?  \\(cost");

    private static final Pattern SORT = Pattern.compile("(?:^|->  )Sort  \\(cost");

    @Override
    public Optional<String> create(TableDetail table, List<IndexKey> keys) {
        NameRules names = PostgresDialect.POSTGRESQL.names();
        TableName name = table.summary().name();
        // Without it the build would lock out every writer. A partitioned table does not take it.
        String how = table.summary().kind().equals("partitioned table") ? "" : "CONCURRENTLY ";
        return Optional.of("CREATE INDEX " + how + "ON " + names.written(Sql.schemaOf(name)) + "."
                + names.written(name.name())
                + keys.stream()
                        .map(key -> spelt(key, names.written(key.column())))
                        .collect(Collectors.joining(", ", " (", ")")));
    }

    @Override
    public Waste wasteIn(List<Row> plan) {
        Set<String> scanned = new HashSet<>();
        for (Row line : plan) {
            Matcher scan = SCAN.matcher(line.text(0).toLowerCase(Locale.ROOT));
            if (scan.find()) {
                scanned.add(scan.group(1));
                scanned.add(scan.group(1) + Objects.requireNonNullElse(scan.group(2), ""));
            }
        }
        return new Waste(
                scanned,
                plan.stream().anyMatch(line -> SORT.matcher(line.text(0)).find()));
    }

    @Override
    public Optional<Trial> tryOut(Inquiry inquiry, SqlText statement, boolean generic, List<String> creates) {
        return HypotheticalIndexes.in(inquiry, statement, generic).flatMap(indexes -> indexes.tryOut(creates));
    }

    @Override
    public String howToTest(boolean generic) {
        return " Testing takes the extension hypopg"
                + (generic ? ", and a statement that can safely be planned without its values." : ".");
    }

    private static String spelt(IndexKey key, String column) {
        return switch (key.form()) {
            case PLAIN -> column;
            case DESCENDING -> column + " DESC";
            case PREFIX -> column + " text_pattern_ops";
            case LOWER -> "lower(" + column + ")";
            case UPPER -> "upper(" + column + ")";
        };
    }
}
