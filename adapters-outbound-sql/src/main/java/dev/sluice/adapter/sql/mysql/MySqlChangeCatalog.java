package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.session.ChangeCatalog;
import dev.sluice.adapter.sql.session.CollectedRows;
import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads information_schema, which shows an account only what it has a privilege on. */
@SuppressWarnings("InlineFormatString") // The queries are too long to stand where they are used.
final class MySqlChangeCatalog implements ChangeCatalog {
    /**
     * Names are constants here, since only then does MariaDB open one table and not all. A comparison converts otherwise
     * than storing does: {@code code = 7} finds '007'. A FLOAT is no key, since it does not equal the digits that it prints.
     */
    private static final String SHAPE = """
            SELECT 'table', TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE = 'VIEW', 0 AS standing, 0 AS place
            FROM information_schema.TABLES WHERE %1$s
            UNION ALL
            SELECT 'column', COLUMN_NAME, NULL, EXTRA LIKE '%%on update%%' OR EXTRA LIKE '%% GENERATED%%', 0, ORDINAL_POSITION
            FROM information_schema.COLUMNS WHERE %1$s
            UNION ALL
            SELECT 'stores', COLUMN_NAME, CASE DATA_TYPE
                    WHEN 'date' THEN 'CAST(? AS DATE)'
                    WHEN 'datetime' THEN CONCAT('CAST(? AS DATETIME(', DATETIME_PRECISION, '))')
                    WHEN 'timestamp' THEN CONCAT('CAST(? AS DATETIME(', DATETIME_PRECISION, '))')
                    WHEN 'decimal' THEN CONCAT('CAST(? AS DECIMAL(65, ', NUMERIC_SCALE, '))')
                    WHEN 'binary' THEN CONCAT('CAST(? AS BINARY(', CHARACTER_MAXIMUM_LENGTH, '))')
                    ELSE 'CONCAT(?)' END, 0, 0, 0
            FROM information_schema.COLUMNS
            WHERE %1$s AND DATA_TYPE IN ('date', 'datetime', 'timestamp', 'decimal', 'char', 'varchar', 'binary', 'varbinary')
            UNION ALL
            SELECT 'defined', COLUMN_NAME, CONCAT_WS('|', DATA_TYPE, IFNULL(CHARACTER_SET_NAME, ''),
                IFNULL(COLLATION_NAME, ''), IFNULL(EXTRA, ''), COLUMN_TYPE), 0, 0, 0
            FROM information_schema.COLUMNS WHERE %1$s
            UNION ALL
            SELECT 'unlisted', COLUMN_NAME, NULL, 0, 0, 0 FROM information_schema.COLUMNS WHERE %1$s AND EXTRA LIKE '%%INVISIBLE%%'
            UNION ALL
            SELECT 'unique', INDEX_NAME, IF(SUB_PART IS NULL, COLUMN_NAME, NULL), NULLABLE <> 'YES', INDEX_NAME <> 'PRIMARY', SEQ_IN_INDEX
            FROM information_schema.STATISTICS WHERE %1$s AND NON_UNIQUE = 0
            UNION ALL
            SELECT 'inexact', COLUMN_NAME, NULL, 0, 0, 0 FROM information_schema.COLUMNS WHERE %1$s AND DATA_TYPE = 'float'
            UNION ALL
            SELECT 'indexed', COLUMN_NAME, NULL, 0, 0, 0 FROM information_schema.STATISTICS WHERE %1$s
            UNION ALL
            SELECT 'trigger', TRIGGER_NAME, EVENT_MANIPULATION, 0, 0, 0
            FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = %2$s AND EVENT_OBJECT_TABLE = %3$s
            ORDER BY standing, place, 2""";

    /** No index leads from a parent to its children, so the server goes through all its tables, however little is asked. */
    private static final String CHILDREN = """
            SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_COLUMN_NAME, REFERENCED_TABLE_NAME,
                @@lower_case_table_names > 0
            FROM information_schema.KEY_COLUMN_USAGE
            WHERE REFERENCED_TABLE_SCHEMA = %s AND @@foreign_key_checks
            ORDER BY 1, 2, 3, ORDINAL_POSITION""";

    private static final String RULES = """
            SELECT CONSTRAINT_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, DELETE_RULE, UPDATE_RULE
            FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = %s AND TABLE_NAME = %s""";

    private final Inquiry inquiry;
    /** By the schema of their parents. No write that asks for them can hold DDL. */
    private final Map<String, List<Row>> children = new HashMap<>();

    private @Nullable MySqlGrants grants;

    MySqlChangeCatalog(Inquiry inquiry) {
        this.inquiry = inquiry;
    }

    @Override
    public TableShape shape(TableName name) {
        String schema = schemaOf(name);
        String table = SessionSetup.literal(name.name());
        String itself = "TABLE_SCHEMA = " + schema + " AND TABLE_NAME = " + table;
        return new TableShape(name, inquiry.rows(SqlText.of(SHAPE.formatted(itself, schema, table))));
    }

    /** A join of the two views would make MariaDB open every table twice. */
    @Override
    public List<ForeignKey> referencing(TableName parent) {
        List<Row> columns = children
                .computeIfAbsent(schemaOf(parent), schema -> inquiry.rows(SqlText.of(CHILDREN.formatted(schema))))
                .stream()
                .filter(row -> row.flag(6)
                        ? row.text(5).equalsIgnoreCase(parent.name())
                        : row.text(5).equals(parent.name()))
                .toList();
        List<String> queries = columns.stream()
                .map(row -> RULES.formatted(SessionSetup.literal(row.text(0)), SessionSetup.literal(row.text(1))))
                .distinct()
                .toList();
        List<Row> rules = queries.isEmpty() ? List.of() : inquiry.rows(SqlText.of(String.join(" UNION ALL ", queries)));
        return ForeignKey.of(columns.stream().map(row -> withRules(row, rules)).toList());
    }

    @Override
    public boolean hidesTriggers(TableName table) {
        return !grants().holds("TRIGGER", table);
    }

    @Override
    public boolean hidesChildren(TableName parent) {
        return !grants().holds("SELECT", new TableName(parent.schema(), "*"));
    }

    @Override
    public boolean cascadesFireTriggers() {
        return false;
    }

    @Override
    public String lockClause(boolean exclusive) {
        return " FOR UPDATE";
    }

    @Override
    public String withoutTable() {
        return "";
    }

    /** The plan has a line for each table, so only with one line is its {@code rows} a count of the query's. */
    @Override
    public OptionalLong estimate(SqlText query, boolean harmless) {
        CollectedRows plan = new CollectedRows(1);
        SqlText explain =
                new SqlBuilder().text("EXPLAIN FORMAT=TRADITIONAL ").part(query).statement();
        if (!harmless
                || inquiry.attempt(explain, plan).isPresent()
                || plan.rows().size() != 1) {
            return OptionalLong.empty();
        }
        return switch (plan.rows().getFirst().get(plan.columns().indexOf("rows"))) {
            case Value.Num(String digits) -> OptionalLong.of(Long.parseLong(digits));
            case Value.Text(String digits) when digits.matches("\\d{1,18}") -> OptionalLong.of(Long.parseLong(digits));
            default -> OptionalLong.empty();
        };
    }

    @Override
    public List<String> triggerBodies(TableName table, String event) {
        return bodies(
                "TRIGGER_SCHEMA, TRIGGER_NAME, 'TRIGGER', ACTION_STATEMENT FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = "
                        + schemaOf(table)
                        + " AND EVENT_OBJECT_TABLE = " + SessionSetup.literal(table.name())
                        + " AND EVENT_MANIPULATION = "
                        + SessionSetup.literal(event));
    }

    /** A routine of the same name in another schema counts too, since {@code other.tidy()} is known only as {@code tidy}. */
    @Override
    public List<String> routineBodies(Collection<String> names) {
        return bodies(
                "ROUTINE_SCHEMA, ROUTINE_NAME, ROUTINE_TYPE, ROUTINE_DEFINITION FROM information_schema.ROUTINES WHERE ROUTINE_NAME IN ("
                        + literals(names) + ")");
    }

    /** One with a literal counts as hidden, since the catalog may have undone its escapes. */
    @Override
    public List<String> viewBodies(Collection<String> names) {
        return inquiry
                .rows(SqlText.of("SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE TABLE_NAME IN ("
                        + literals(names) + ")"))
                .stream()
                .map(view -> MySqlPrograms.hasLiterals(view.text(0)) ? "" : view.text(0))
                .toList();
    }

    @Override
    public boolean hidesCode(@Nullable String schema) {
        TableName all = new TableName(schema, "*");
        return !grants().holds("SELECT", all) || !grants().holds("EXECUTE", all);
    }

    /** One index may be the table itself. */
    @Override
    public long secondaryIndexes(TableName table) {
        String indexes = "SELECT DISTINCT INDEX_NAME FROM information_schema.STATISTICS WHERE INDEX_TYPE = 'BTREE'"
                + " AND TABLE_SCHEMA = " + schemaOf(table) + " AND TABLE_NAME = " + SessionSetup.literal(table.name());
        return Math.max(0, inquiry.rows(SqlText.of(indexes)).size() - 1);
    }

    /** MariaDB may show a key and hide its rules, so it is the idle ones that are counted. */
    @Override
    public boolean anyKeyActs() {
        return inquiry.rows(SqlText.of("""
                SELECT (SELECT COUNT(*) FROM information_schema.KEY_COLUMN_USAGE
                        WHERE REFERENCED_TABLE_NAME IS NOT NULL AND ORDINAL_POSITION = 1)
                    > (SELECT COUNT(*) FROM information_schema.REFERENTIAL_CONSTRAINTS
                        WHERE UPDATE_RULE IN ('RESTRICT', 'NO ACTION') AND DELETE_RULE IN ('RESTRICT', 'NO ACTION'))""")).getFirst().flag(0);
    }

    @Override
    public Optional<LongSupplier> transactionCount() {
        return grants().holds("PROCESS", new TableName("*", "*"))
                ? Optional.of(() -> InnoDbTransaction.rowsChanged(inquiry))
                : Optional.empty();
    }

    /** @param columnsAndSource gives each program's schema, name, kind and body */
    private List<String> bodies(String columnsAndSource) {
        return inquiry.rows(SqlText.of("SELECT " + columnsAndSource)).stream()
                .map(program -> MySqlPrograms.hasLiterals(program.text(3)) ? asTyped(program) : program.text(3))
                .toList();
    }

    /** With its escapes undone, a body with two of {@code 'it''s'} would hide all between them in a literal. */
    private String asTyped(Row program) {
        String kind = program.text(2);
        return inquiry.lookUp("SHOW CREATE " + kind + " " + MySqlDialect.MYSQL.quote(program.table(0))).stream()
                .map(created -> MySqlPrograms.withoutHead(kind, created.text(2)))
                .findFirst()
                .orElse(program.text(3));
    }

    private MySqlGrants grants() {
        if (grants == null) {
            grants = new MySqlGrants(inquiry.rows(SqlText.of("SHOW GRANTS")).stream()
                    .map(row -> row.text(0))
                    .toList());
        }
        return grants;
    }

    private static Row withRules(Row column, List<Row> rules) {
        List<@Nullable String> cells = new ArrayList<>(column.cells().subList(0, 5));
        cells.addAll(rules.stream()
                .filter(rule -> rule.cells().subList(0, 3).equals(column.cells().subList(0, 3)))
                .map(rule -> List.of(rule.text(3), rule.text(4)))
                .findFirst()
                .orElse(List.of("", "")));
        return new Row(cells);
    }

    private static String literals(Collection<String> names) {
        return names.stream().map(SessionSetup::literal).collect(Collectors.joining(", "));
    }

    private static String schemaOf(TableName table) {
        String schema = table.schema();
        return schema == null ? "DATABASE()" : SessionSetup.literal(schema);
    }
}
