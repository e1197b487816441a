package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.session.Consequence;
import dev.sluice.adapter.sql.session.Consequence.Loss;
import dev.sluice.adapter.sql.session.Consequence.Remark;
import dev.sluice.adapter.sql.session.Consequence.Search;
import dev.sluice.adapter.sql.session.Consequence.Warning;
import dev.sluice.adapter.sql.session.DdlCatalog;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.DdlAction;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What DDL does on MySQL and MariaDB. */
final class MySqlDdl implements DdlCatalog {
    private static final String SCHEMA = "coalesce(nullif(?, ''), DATABASE())";

    /** Even in strict mode, a table without transactions takes a bad value once its first row is copied. */
    private static final String COLUMNS = """
            SELECT c.COLUMN_NAME, c.COLUMN_TYPE, c.CHARACTER_SET_NAME, c.IS_NULLABLE, c.EXTRA,
                substring_index(t.TABLE_COLLATION, '_', 1), @@sql_mode LIKE '%%STRICT%%' AND t.ENGINE = 'InnoDB',
                (SELECT DEFAULT_CHARACTER_SET_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME = t.TABLE_SCHEMA)
            FROM information_schema.COLUMNS c, information_schema.TABLES t
            WHERE c.TABLE_SCHEMA = %1$s AND c.TABLE_NAME = ? AND t.TABLE_SCHEMA = %1$s AND t.TABLE_NAME = ?
            ORDER BY c.ORDINAL_POSITION""".formatted(SCHEMA);

    private static final String INDEXES_OF_COLUMN = """
            SELECT INDEX_NAME, count(*) FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = %s AND TABLE_NAME = ?
            GROUP BY INDEX_NAME HAVING max(COLUMN_NAME = ?) ORDER BY 1""".formatted(SCHEMA);

    private static final String TRIGGERS = """
            SELECT TRIGGER_NAME FROM information_schema.TRIGGERS
            WHERE EVENT_OBJECT_SCHEMA = %s AND EVENT_OBJECT_TABLE = ? ORDER BY 1""".formatted(SCHEMA);

    /** The server stores a view's text with every table qualified and quoted. */
    private static final String VIEWS = """
            SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.VIEWS
            WHERE TABLE_SCHEMA = %s AND locate(?, VIEW_DEFINITION) AND locate(?, VIEW_DEFINITION) ORDER BY 2""".formatted(SCHEMA);

    private static final String STORED_FUNCTIONS =
            "SELECT 1 FROM information_schema.ROUTINES WHERE ROUTINE_TYPE = 'FUNCTION' AND find_in_set(lower(ROUTINE_NAME), ?)";

    private final Inquiry inquiry;

    MySqlDdl(Inquiry inquiry) {
        this.inquiry = inquiry;
    }

    @Override
    public List<Consequence> consequences(DdlAction action, Predicate<Column> masked) {
        List<Consequence> found = new ArrayList<>(plainLosses(action));
        TableName table = action.table();
        switch (action) {
            case DdlAction.DropTables drop -> drop.tables().forEach(dropped -> fallWithTable(dropped, found));
            case DdlAction.DropColumn drop -> fallWithColumn(table, drop.column(), found);
            case DdlAction.Retype retype -> found.addAll(retyped(retype, masked));
            case DdlAction.Recode recode -> found.addAll(recoded(recode, masked));
            case DdlAction.AddPrimaryKey key -> {
                for (MySqlColumn column : columns(table)) {
                    if (key.columns().stream().anyMatch(column::isCalled) && column.takesNullForZero()) {
                        found.add(altered(table, Search.exactly(where(table, column.quoted() + " IS NULL"))));
                    }
                }
            }
            case DdlAction.RemovePartitions remove -> {
                String from = quote(table)
                        + (remove.partitions().isEmpty() ? "" : " PARTITION (" + list(remove.partitions()) + ")");
                found.add(Loss.ofRows(table, new Search(from, remove.all())));
                if (remove.keptIn() != null) {
                    found.add(new Remark("The rows that leave " + table.name() + " are kept in another table."));
                }
            }
            case DdlAction.DropRejectedRows drop -> found.add(rejectedRows(drop, masked));
            case DdlAction.DropHistory _ -> {
                String versions = quote(table) + " FOR SYSTEM_TIME ALL";
                found.add(Loss.ofRows(
                        table, Search.exactly(versions + " WHERE row_end <= NOW(6)"), Search.atMost(versions)));
            }
            case DdlAction.Alter _ ->
                found.add(new Remark("ALTER TABLE locks " + table.name()
                        + " for a moment, and against writes for as long as it may have to copy it."));
            default -> {}
        }
        return found;
    }

    @Override
    public boolean isTaken(TableName name) {
        String query = """
                SELECT 1 FROM information_schema.tables
                WHERE table_schema = COALESCE(NULLIF(?, ''), DATABASE()) AND table_name = ? AND table_type <> 'TEMPORARY'""";
        return !inquiry.rows(SqlText.of(query, Objects.requireNonNullElse(name.schema(), ""), name.name()))
                .isEmpty();
    }

    @Override
    public Dialect dialect() {
        return MySqlDialect.MYSQL;
    }

    @Override
    public boolean onlyRead(Set<String> functions) {
        return functions.isEmpty()
                || inquiry.ifAllowed(SqlText.of(STORED_FUNCTIONS, String.join(",", functions)))
                        .map(List::isEmpty)
                        .orElse(false);
    }

    private List<Consequence> retyped(DdlAction.Retype retype, Predicate<Column> masked) {
        TableName table = retype.table();
        MySqlColumn column = columns(table).stream()
                .filter(candidate -> candidate.isCalled(retype.column()))
                .findFirst()
                .orElse(null);
        if (column == null) {
            // The catalog hides a column that the account has no grant on.
            String name = quote(retype.column());
            return List.of(altered(table, Search.atMost(where(table, name + " IS NULL OR " + name + " IS NOT NULL"))));
        }
        return losses(table, column, new MySqlConversion(column, retype.type()).change(), masked);
    }

    private List<Consequence> recoded(DdlAction.Recode recode, Predicate<Column> masked) {
        List<MySqlColumn> columns = columns(recode.table());
        if (columns.isEmpty()) {
            return List.of(altered(recode.table(), Search.atMost(quote(recode.table()))));
        }
        return columns.stream()
                .flatMap(column ->
                        losses(recode.table(), column, MySqlConversion.recoded(column, recode.charset()), masked)
                                .stream())
                .toList();
    }

    private List<Consequence> losses(
            TableName table, MySqlColumn column, MySqlConversion.Change change, Predicate<Column> masked) {
        String nulls = change.nulls() ? column.quoted() + " IS NULL" : "FALSE";
        if (change.exact() && change.conditions().isEmpty()) {
            return change.nulls() ? List.of(altered(table, Search.exactly(where(table, nulls)))) : List.of();
        }
        Loss loss = altered(table, Search.atMost(where(table, nulls + " OR " + column.quoted() + " IS NOT NULL")));
        if (change.exact() && !column.mayHoldSecret(masked)) {
            loss = loss.preferring(List.of(where(table, nulls + " OR " + String.join(" OR ", change.conditions()))));
        }
        return List.of(loss, new Remark("It copies " + table.name() + ", and writes to it wait meanwhile."));
    }

    /** Of the rows that share a key, all but one go. */
    private Loss rejectedRows(DdlAction.DropRejectedRows drop, Predicate<Column> masked) {
        String table = quote(drop.table());
        Loss loss = Loss.ofRows(drop.table(), Search.atMost(table));
        if (drop.key().isEmpty()
                || drop.key().stream().anyMatch(name -> masked.test(new Column(name, Column.Kind.OTHER)))) {
            return loss;
        }
        String complete =
                drop.key().stream().map(name -> quote(name) + " IS NOT NULL").collect(Collectors.joining(" AND "));
        return loss.preferring(List.of("(SELECT row_number() OVER (PARTITION BY " + list(drop.key())
                + ") AS place FROM " + table + " WHERE " + complete + ") AS ranked WHERE place > 1"));
    }

    private void fallWithTable(TableName table, List<Consequence> found) {
        for (Row trigger : inquiry.lookUp(TRIGGERS, Sql.schemaOf(table), table.name())) {
            found.add(new Consequence.Casualty(table, "trigger " + trigger.text(0) + " on " + table.name()));
        }
        brokenViews(table, "", found);
    }

    private void fallWithColumn(TableName table, String column, List<Consequence> found) {
        for (Row index : inquiry.lookUp(INDEXES_OF_COLUMN, Sql.schemaOf(table), table.name(), column)) {
            found.add(
                    index.text(1).equals("1")
                            ? new Consequence.Casualty(table, "index " + index.text(0) + " on " + table.name())
                            : new Warning(table, "The index " + index.text(0) + " loses a column."));
        }
        brokenViews(table, "." + quote(column), found);
    }

    private void brokenViews(TableName table, String column, List<Consequence> found) {
        for (Row view : inquiry.lookUp(VIEWS, Sql.schemaOf(table), "." + quote(table.name()), column)) {
            found.add(new Warning(view.table(0), "The view " + view.text(1) + " may stop working."));
        }
    }

    private List<MySqlColumn> columns(TableName table) {
        return inquiry.lookUp(COLUMNS, Sql.schemaOf(table), table.name(), Sql.schemaOf(table), table.name()).stream()
                .map(MySqlColumn::of)
                .toList();
    }

    private String where(TableName table, String condition) {
        return quote(table) + " WHERE " + condition;
    }

    private String list(List<String> names) {
        return names.stream().map(this::quote).collect(Collectors.joining(", "));
    }

    private static Loss altered(TableName table, Search search) {
        return Loss.ofValues(table, Effect.Change.UPDATE, search);
    }
}
