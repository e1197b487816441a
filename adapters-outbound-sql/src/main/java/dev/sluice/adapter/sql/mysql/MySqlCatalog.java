package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Measurements;
import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlCatalog;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.adapter.sql.catalog.TypeNames;
import dev.sluice.adapter.sql.mysql.MySqlForeignKeys.Shortcut;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.FunctionHazard;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.mysql.MySqlDialect;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads information_schema on MySQL and MariaDB. Every lookup names its schema and table by equality: that follows
 * {@code lower_case_table_names}, and keeps MariaDB from opening every table's file.
 */
final class MySqlCatalog extends SqlCatalog {
    static final String SYSTEM = "('information_schema', 'performance_schema', 'mysql', 'sys')";
    static final String THE_TABLE = "TABLE_SCHEMA = ? AND TABLE_NAME = ?";

    private static final String KIND = "IF(TABLE_TYPE = 'BASE TABLE', 'table', LOWER(TABLE_TYPE))";
    private static final String COMMENT = "IF(TABLE_TYPE = 'VIEW' AND TABLE_COMMENT = 'VIEW', NULL, TABLE_COMMENT)";

    /** information_schema opens a table to estimate it, and thousands would push the busy ones out of the server's cache. */
    static final int MOST_TABLES_TO_OPEN = 1_000;

    /** It outlasts the call. */
    final AtomicReference<Shortcut> keyShortcut;

    private final boolean mariadb;
    private final List<String> schemas;

    /** For a single use, with nothing to remember. */
    MySqlCatalog(Queries queries, ConnectionSpec connection, List<String> schemas) {
        this(queries, connection, schemas, new AtomicReference<>(Shortcut.UNTRIED));
    }

    MySqlCatalog(
            Queries queries, ConnectionSpec connection, List<String> schemas, AtomicReference<Shortcut> keyShortcut) {
        super(queries);
        this.mariadb = connection.engine().equals(MariaDbEngine.ENGINE);
        this.keyShortcut = mariadb ? keyShortcut : new AtomicReference<>(Shortcut.CLOSED);
        // A schema here is a database, and the server's other databases are not this connection's business.
        String database = connection.endpoint().database();
        this.schemas = schemas.isEmpty() && !database.isEmpty() ? List.of(database) : schemas;
    }

    /** The query once for each schema that is covered. Its first {@code %s} takes the condition on the column. */
    Sql inEachSchema(String column, Function<Sql, Sql> query) {
        if (schemas.isEmpty()) {
            return query.apply(Sql.of(column + " NOT IN " + SYSTEM));
        }
        return Sql.join(" UNION ALL ", schemas.stream().map(schema -> query.apply(Sql.of(column + " = ?", schema))));
    }

    @Override
    public Dialect dialect() {
        return mariadb ? MySqlDialect.MARIADB : MySqlDialect.MYSQL;
    }

    @Override
    protected Sql resolving(List<TableName> names) {
        Stream<Sql> branches = Sql.numbered(
                names,
                (n, name) -> Sql.fill(
                        """
                SELECT %s, CASE WHEN CAST(TABLE_SCHEMA AS BINARY) IN %s THEN 'system'
                    WHEN EXTRA LIKE '%%INVISIBLE%%' THEN 'invisible' ELSE 'table' END,
                  TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, LEFT(COLUMN_TYPE, 20), ORDINAL_POSITION, %s
                FROM information_schema.COLUMNS WHERE %s
                UNION ALL SELECT %s, 'view', NULL, NULL, NULL, NULL, 0, VIEW_DEFINITION FROM information_schema.VIEWS WHERE %s""",
                        Sql.of(n.toString()),
                        Sql.of(SYSTEM),
                        expression("GENERATION_EXPRESSION"),
                        naming(name),
                        Sql.of(n.toString()),
                        naming(name)));
        return Sql.fill(
                "%s UNION ALL SELECT 0, 'default', DATABASE(), NULL, NULL, NULL, 0, NULL ORDER BY 7",
                Sql.join(" UNION ALL ", branches));
    }

    // information_schema and its tables are the only names that ignore case on every server.
    static Sql naming(TableName typed) {
        String schema = typed.schema() == null ? null : storable(typed.schema());
        TableName name = new TableName(schema, storable(typed.name()));
        String upper = name.name().toUpperCase(Locale.ROOT);
        if (schema == null) {
            return Sql.of(
                    "TABLE_SCHEMA = DATABASE() AND TABLE_NAME = IF(DATABASE() = 'information_schema', ?, ?)",
                    upper,
                    name.name());
        }
        return schema.equalsIgnoreCase("information_schema")
                ? Sql.of(THE_TABLE, "information_schema", upper)
                : Sql.about(name, THE_TABLE);
    }

    // Names are utf8mb3. The server turns any wider character in one into a question mark, and refuses it in a
    // parameter.
    static String storable(String name) {
        return name.replaceAll("[^\\x{0}-\\x{FFFF}]", "?");
    }

    @Override
    public Map<CalledFunction, FunctionHazard> hazards(Set<CalledFunction> called) {
        return MySqlFunctions.hazards(List.copyOf(called), queries);
    }

    @Override
    protected List<Row> defaults() {
        return inEachSchema("TABLE_SCHEMA", covered -> Sql.fill("""
                SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, %s FROM information_schema.COLUMNS
                WHERE %s AND COLUMN_DEFAULT IS NOT NULL""", defaultValue(), covered))
                .rows(queries);
    }

    @Override
    public List<String> raisingCode() {
        Sql triggers = inEachSchema(
                "EVENT_OBJECT_SCHEMA",
                covered -> Sql.fill("SELECT ACTION_STATEMENT FROM information_schema.TRIGGERS WHERE %s", covered));
        Sql routines = inEachSchema(
                "ROUTINE_SCHEMA",
                covered -> Sql.fill("SELECT ROUTINE_DEFINITION FROM information_schema.ROUTINES WHERE %s", covered));
        return Row.column(Sql.fill("%s UNION ALL %s", triggers, routines).rows(queries), 0);
    }

    @Override
    protected Column.Kind kind(String type) {
        return TypeNames.kind(type);
    }

    @Override
    public List<Check> healthChecks(ConnectionSpec connection) {
        Measurements sql = new Measurements(queries);
        Supplier<List<String>> covered = () -> schemas.isEmpty()
                ? Row.column(
                        sql.rows("SELECT SCHEMA_NAME FROM information_schema.SCHEMATA WHERE SCHEMA_NAME NOT IN "
                                + SYSTEM),
                        0)
                : schemas;
        return Stream.concat(
                        new MySqlServerChecks(sql, covered, mariadb).all().stream(),
                        new MySqlTableChecks(sql, covered, dialect()).all().stream())
                .toList();
    }

    @Override
    public Overview overview() {
        Row server = queries.rows("SELECT SUBSTRING_INDEX(VERSION(), '-', 1), @@global.read_only NOT IN ('0', 'OFF')")
                .getFirst();
        Fields facts = new Fields()
                .put("version", (mariadb ? "MariaDB " : "MySQL ") + server.text(0))
                .put("replica", isReplica())
                .put("read_only", server.flag(1));
        return new Overview(
                facts.build(),
                schemas(inEachSchema(
                        "SCHEMA_NAME",
                        covered -> Sql.fill(
                                "SELECT SCHEMA_NAME, %s FROM information_schema.SCHEMATA WHERE %s",
                                Sql.of(mariadb ? "SCHEMA_COMMENT" : "NULL"), covered))));
    }

    /** Null where the account may not know. */
    private @Nullable Value isReplica() {
        String channels = mariadb
                ? "SELECT VARIABLE_VALUE > 0 FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'SLAVES_RUNNING'"
                : "SELECT COUNT(*) > 0 FROM performance_schema.replication_connection_configuration";
        return ifPermitted(Sql.of(channels))
                .map(rows -> Value.of(Row.column(rows, 0).contains("1")))
                .orElse(null);
    }

    Optional<List<Row>> ifPermitted(Sql sql) {
        try {
            return Optional.of(sql.rows(queries));
        } catch (Refusal refusal) {
            if (refusal.code() != Code.DATABASE_ERROR && refusal.code() != Code.PERMISSION_DENIED) {
                throw refusal;
            }
            return Optional.empty();
        }
    }

    @Override
    public List<TableSummary> tables() {
        List<TableSummary> tables = tablesWithoutEstimates();
        if (tables.size() <= MOST_TABLES_TO_OPEN) {
            return super.tables();
        }
        // InnoDB's own statistics have a row for each partition, named table#p#partition.
        Sql statistics = inEachSchema("database_name", covered -> Sql.fill("""
                        SELECT database_name, SUBSTRING_INDEX(table_name, '#', 1), n_rows,
                          (clustered_index_size + sum_of_other_index_sizes) * @@innodb_page_size
                        FROM mysql.innodb_table_stats WHERE %s""", covered));
        Map<TableName, List<Row>> parts =
                ifPermitted(statistics).orElse(List.of()).stream().collect(Collectors.groupingBy(row -> row.table(0)));
        return tables.stream()
                .map(table -> new TableSummary(
                        table.name(),
                        table.kind(),
                        sum(parts.get(table.name()), 2),
                        sum(parts.get(table.name()), 3),
                        table.comment()))
                .toList();
    }

    private static @Nullable Long sum(@Nullable List<Row> rows, int cell) {
        return rows == null
                ? null
                : rows.stream().mapToLong(row -> Long.parseLong(row.text(cell))).sum();
    }

    @Override
    protected Sql listing(boolean estimates) {
        return inEachSchema(
                "TABLE_SCHEMA",
                covered -> Sql.fill(
                        "SELECT %s FROM information_schema.TABLES WHERE %s", summaryCells(estimates), covered));
    }

    static Sql summaryCells(boolean estimates) {
        return Sql.of(String.join(
                ", ",
                "TABLE_SCHEMA, TABLE_NAME",
                KIND,
                estimates ? "TABLE_ROWS, DATA_LENGTH + INDEX_LENGTH" : "NULL, NULL",
                COMMENT));
    }

    @Override
    protected Sql searching(List<Glob> patterns) {
        return inEachSchema(
                "TABLE_SCHEMA", covered -> Sql.fill("""
                SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COLUMN_TYPE, COLUMN_COMMENT
                FROM information_schema.COLUMNS WHERE %s AND %s""", covered, Sql.like(patterns, "COLUMN_NAME", "COLUMN_COMMENT")));
    }

    // MariaDB gives a default as SQL, NULL included. MySQL gives a literal bare, and marks an expression in EXTRA.
    Sql defaultValue() {
        return Sql.of(
                mariadb
                        ? "NULLIF(COLUMN_DEFAULT, 'NULL')"
                        : "IF(EXTRA LIKE '%DEFAULT_GENERATED%' OR NUMERIC_PRECISION IS NOT NULL"
                                + " OR (DATETIME_PRECISION IS NOT NULL AND COLUMN_DEFAULT LIKE 'CURRENT%') OR COLUMN_DEFAULT IS NULL, COLUMN_DEFAULT, QUOTE(COLUMN_DEFAULT))");
    }

    // MySQL shows an expression with a backslash before each quote and backslash, which would hide where literals end.
    // 5.7 does not, and skips what stands in a comment for a later version.
    Sql expression(String column) {
        return Sql.of(
                mariadb
                        ? column
                        : "/*!80004 REGEXP_REPLACE( */ CONVERT(" + column
                                + " USING utf8mb4) /*!80004 , CONCAT(CHAR(92, 92 USING utf8mb4), '(.)'), '$1') */");
    }

    @Override
    public SqlStructure whole() {
        return new MySqlStructure(queries, this, mariadb, schemas);
    }
}
