package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.session.Planner;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.advice.IndexKey;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.NameRules;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The part of MySQL and MariaDB in index advice.
 *
 * @param indexesExpressions false for MariaDB, which indexes only columns
 */
record MySqlPlanner(boolean indexesExpressions) implements Planner {
    /** These are indexed by their start alone. So many characters fit every row format. */
    private static final Pattern LONG = Pattern.compile("(?i)\\w*(?:text|blob)\\b|var(?:char|binary)\\([0-9]{4,}");

    private static final String START = "(191)";

    @Override
    public Optional<String> create(TableDetail table, List<IndexKey> keys) {
        NameRules names = MySqlDialect.MYSQL.names();
        StringJoiner parts = new StringJoiner(", ", " (", ")");
        for (IndexKey key : keys) {
            String type = table.columns().stream()
                    .filter(column -> column.column().name().equals(key.column()))
                    .map(TableDetail.ColumnDetail::type)
                    .collect(Collectors.joining());
            boolean isLong = LONG.matcher(type).lookingAt();
            if (type.equals("json") || (key.isComputed() && (isLong || !indexesExpressions))) {
                return Optional.empty();
            }
            String column = names.written(key.column()) + (isLong ? START : "");
            parts.add(
                    switch (key.form()) {
                        case PLAIN, PREFIX -> column;
                        case DESCENDING -> column + " DESC";
                        case LOWER -> "(lower(" + column + "))";
                        case UPPER -> "(upper(" + column + "))";
                    });
        }
        TableName name = table.summary().name();
        return Optional.of("CREATE INDEX " + Planner.nameFor(table, keys) + " ON " + names.written(Sql.schemaOf(name))
                + "." + names.written(name.name()) + parts);
    }

    @Override
    public Waste wasteIn(List<Row> plan) {
        Set<String> scanned = new HashSet<>();
        boolean sorts = false;
        for (Row step : plan) {
            Function<String, String> cell = name -> step.text(step.names().indexOf(name));
            boolean many = cell.apply("rows").matches("[0-9]{4,}");
            if (Set.of("ALL", "index").contains(cell.apply("type"))
                    || (many && cell.apply("Extra").contains("Using where"))) {
                scanned.add(cell.apply("table").toLowerCase(Locale.ROOT));
            }
            sorts |= many && cell.apply("Extra").contains("filesort");
        }
        return new Waste(scanned, sorts);
    }
}
