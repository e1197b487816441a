package dev.sluice.example.duckdb;

import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.sql.dialect.BuiltInFunctions;
import dev.sluice.domain.sql.dialect.ClosedCatalogs;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.FullTextNames;
import dev.sluice.domain.sql.dialect.FunctionCall;
import dev.sluice.domain.sql.dialect.NameRules;
import dev.sluice.domain.sql.dialect.PasswordSettings;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.RefusedFunctions;
import dev.sluice.domain.sql.dialect.TableFunctionNames;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How DuckDB reads the SQL that it shares with other engines. */
enum DuckDbDialect implements Dialect {
    DUCKDB;

    /** A set keeps the example short. Sluice's own dialects use a switch, so that the compiler asks about a new quirk. */
    private static final Set<Quirk> QUIRKS = EnumSet.of(
            Quirk.ESCAPE_STRINGS,
            Quirk.DOLLAR_STRINGS,
            Quirk.NESTED_COMMENTS,
            Quirk.RETURN_ENDS_COMMENT,
            Quirk.RESERVED_LIMIT,
            Quirk.RESERVED_OFFSET,
            Quirk.RESERVED_TABLESAMPLE,
            Quirk.RESERVED_ONLY,
            Quirk.RESERVED_LATERAL,
            Quirk.STRING_ALIASES,
            Quirk.TABLE_QUERIES,
            Quirk.POSTFIX_ISNULL,
            Quirk.POSTFIX_NOT_NULL,
            Quirk.CASELESS_CTE_NAMES,
            Quirk.RETURNING,
            Quirk.VIEWS_KEEP_BARE_NAMES,
            Quirk.ROW_VALUES,
            Quirk.USING_KEEPS_FIRST_TABLE,
            Quirk.ORDER_BY_MATCHES_BRANCHES);

    /** A test compares these with the functions that the driver's DuckDB has. */
    private static final RefusedFunctions REFUSED = new RefusedFunctions(Map.of(
            Forbidden.DYNAMIC_SQL, "query query_table json_execute_* json_serialize_plan histogram* summary seq_scan",
            Forbidden.UNMASKED, "stats pragma_* duckdb_* which_secret",
            Forbidden.OUTSIDE, "read_* parquet_* arrow_* glob sniff_csv *external_resource*",
            Forbidden.ADMINISTRATION, "*checkpoint enable_* disable_* truncate_* write_log test_*",
            Forbidden.SESSION, "setseed nextval setval",
            Forbidden.WAITING, "sleep* pg_sleep"));

    @Override
    public boolean has(Quirk quirk) {
        return QUIRKS.contains(quirk);
    }

    @Override
    public Dialect under(SessionModes modes) {
        return this;
    }

    @Override
    public List<SessionModes> readings(String sql) {
        return List.of(SessionModes.NONE);
    }

    @Override
    public NameRules names() {
        return new NameRules(NameRules.Case.KEPT, NameRules.NEVER_CUT, "\"", "\"");
    }

    @Override
    public int mostParams() {
        return 65_535;
    }

    /** Naming an option keeps the statement from adding ANALYZE. */
    @Override
    public String explain() {
        return "EXPLAIN (FORMAT TEXT) ";
    }

    @Override
    public @Nullable Forbidden forbids(FunctionCall call) {
        return call.bracketed() ? REFUSED.reason(call.schema(), call.name()) : null;
    }

    @Override
    public BuiltInFunctions functions() {
        return BuiltInFunctions.NONE;
    }

    @Override
    public TableFunctionNames tableFunctions() {
        return new TableFunctionNames(Set.of("range", "generate_series", "unnest"), Set.of());
    }

    @Override
    public FullTextNames fullTextNames() {
        return FullTextNames.NONE;
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return schema.equalsIgnoreCase("information_schema") || schema.equalsIgnoreCase("pg_catalog");
    }

    @Override
    public boolean isTemporarySchema(String schema) {
        return schema.equalsIgnoreCase("temp");
    }

    @Override
    public Owner ownerOf(String table) {
        return Owner.USER;
    }

    @Override
    public ClosedCatalogs closedCatalogs() {
        return new ClosedCatalogs(
                ClosedCatalogs.Where.SYSTEM_TABLES,
                List.of(),
                "duckdb_logs message",
                "pg_prepared_statements statement");
    }

    @Override
    public PasswordSettings passwordSettings() {
        return PasswordSettings.NONE;
    }
}
