package dev.sluice.domain.sql.dialect.postgres;

import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.sql.dialect.BuiltInFunctions;
import dev.sluice.domain.sql.dialect.ClosedCatalogs;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.FullTextNames;
import dev.sluice.domain.sql.dialect.FunctionCall;
import dev.sluice.domain.sql.dialect.MaintenanceForm;
import dev.sluice.domain.sql.dialect.MigrationForm;
import dev.sluice.domain.sql.dialect.NameRules;
import dev.sluice.domain.sql.dialect.PasswordSettings;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.SettingRule;
import dev.sluice.domain.sql.dialect.TableFunctionNames;
import dev.sluice.domain.sql.dialect.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's SQL: https://www.postgresql.org/docs/current/sql-syntax-lexical.html */
public final class PostgresDialect implements Dialect {
    public static final Dialect POSTGRESQL = new PostgresDialect(false);

    /** Its one mode, in which a backslash escapes in every string. */
    public static final SessionModes NONSTANDARD_STRINGS = new SessionModes(Set.of("standard_conforming_strings=off"));

    private static final NameRules NAMES = new NameRules(NameRules.Case.LOWER, 63, "\"", "\"");
    private static final Set<String> SYSTEM_SCHEMAS = Words.of("pg_catalog pg_toast information_schema");
    private static final ClosedCatalogs DEFAULTS = new ClosedCatalogs(
            ClosedCatalogs.Where.SYSTEM_TABLES,
            List.of(),
            "columns column_default\npg_attrdef adbin\npg_attribute attmissingval",
            "");

    private static final ClosedCatalogs CLOSED =
            new ClosedCatalogs(ClosedCatalogs.Where.ALL_TABLES, List.of("pg_*"), """
            pg_stats* most_common_* histogram_bounds elem_count_histogram range_*
            pg_statistic stavalues* stanumbers*
            pg_statistic_ext_data stxdmcv stxdexpr
            pg_toast_* chunk_data
            pg_authid rolpassword
            pg_shadow passwd
            *pg_user_mapping* umoptions
            user_mapping_options option_value
            pg_subscription subconninfo
            pg_hba_file_rules options
            """, """
            pg_stat_*activity query
            pg_stat_statements query
            pg_stat_monitor* query top_query
            pg_prepared_statement* statement
            pg_cursor* statement
            """, DEFAULTS);

    private static final PasswordSettings PASSWORDS = new PasswordSettings(
            Set.of("primary_conninfo"),
            Set.of("pg_settings", "pg_file_settings"),
            Set.of(),
            Pattern.compile("(?s)(password\\s*+=|://[^:/@]*+:(?=[^/@]*+@)).*"));

    private final boolean backslashEscapes;

    private PostgresDialect(boolean backslashEscapes) {
        this.backslashEscapes = backslashEscapes;
    }

    @Override
    public boolean has(Quirk quirk) {
        return switch (quirk) {
            case BACKSLASH_ESCAPES -> backslashEscapes;
            case ESCAPE_STRINGS,
                    UNICODE_ESCAPES,
                    DOLLAR_STRINGS,
                    NESTED_COMMENTS,
                    RETURN_ENDS_COMMENT,
                    JSON_OPERATORS,
                    RESERVED_LIMIT,
                    RESERVED_OFFSET,
                    RESERVED_TABLESAMPLE,
                    RESERVED_ONLY,
                    RESERVED_LATERAL,
                    TABLE_QUERIES,
                    BARE_FUNCTIONS_IN_FROM,
                    POSTFIX_ISNULL,
                    REGCLASS,
                    FORWARD_CTES,
                    RETURNING,
                    SELECT_INTO_TABLE,
                    ANONYMOUS_BLOCKS,
                    USER_FUNCTIONS,
                    EXTENSIONS,
                    CONCURRENT_INDEXES,
                    REINDEX_NAMES_KIND,
                    ATTACHED_PARTITIONS,
                    DOMAINS,
                    ROW_VALUES,
                    DECLARED_FUNCTION_COLUMNS,
                    EXACT_COLUMN_NAMES -> true;
            case UNCERTAIN_DOLLARS,
                    DOUBLE_QUOTED_STRINGS,
                    NAMES_TYPED_FOR_STRINGS,
                    BACKTICK_NAMES,
                    BRACKET_NAMES,
                    STRINGS_AS_NAMES,
                    LOOSE_NAMES,
                    NATIONAL_LETTERS,
                    HASH_COMMENTS,
                    EXECUTABLE_COMMENTS,
                    BOM_IS_SPACE,
                    VARIABLES,
                    NAMED_PLACEHOLDERS,
                    BACKSLASH_NULL,
                    JOIN_KINDS_AS_NAMES,
                    STATEMENT_OPTIONS,
                    STRING_ALIASES,
                    MINUS,
                    BARE_VALUES,
                    SINGULAR_VALUE,
                    DUAL,
                    PARTITION_LISTS,
                    BARE_TABLE_OPERANDS,
                    BARE_MATCH_LISTS,
                    NTH_VALUE_FROM,
                    POSTFIX_NOT_NULL,
                    NEXTVAL_AS_FIELD,
                    IMPLICIT_RECURSION,
                    INNER_CTES_ARE_BLIND,
                    BRACKETED_CTES_SPILL,
                    CTES_AS_MACROS,
                    CASELESS_CTE_NAMES,
                    UNCERTAIN_CTE_CASE,
                    CYCLE_RESTRICT,
                    CHANGES_JOINS,
                    LISTS_OBJECTS,
                    PRAGMAS,
                    ANALYZE_EXPLAINS,
                    READ_ONLY_PLANS_NO_CHANGES,
                    BUILT_INS_WIN,
                    BARE_ROUTINE_BODIES,
                    SCHEMAS_ARE_DATABASES,
                    SEQUENCES_ARE_TABLES,
                    TRIGGERS_AMONG_TABLES,
                    INLINE_INDEXES,
                    STORAGE_OPTIONS,
                    ALTER_WITHOUT_COMMAS,
                    ALTER_VIEW_REDEFINES,
                    BARE_RENAME,
                    RENAME_MOVES_TABLE,
                    VIEWS_BIND_LATE,
                    VIEWS_KEEP_BARE_NAMES,
                    NUMBERED_DUPLICATES,
                    ROW_IDS,
                    USING_KEEPS_FIRST_TABLE,
                    ORDER_BY_MATCHES_BRANCHES,
                    WINDOWS_SEE_OUTPUTS,
                    UPSERT_SEES_SOURCE,
                    FULL_TEXT_TABLES,
                    PLANS_SHOW_VALUES,
                    ISNULL_FUNCTION,
                    PIPES_AS_OR,
                    INTERVAL_EXPRESSIONS,
                    GROUPS_WITHOUT_HASHING,
                    DEFAULT_PLAN_IS_TRADITIONAL -> false;
        };
    }

    @Override
    public Dialect under(SessionModes modes) {
        return new PostgresDialect(modes.equals(NONSTANDARD_STRINGS));
    }

    @Override
    public List<SessionModes> readings(String sql) {
        return sql.contains("\\") ? List.of(SessionModes.NONE, NONSTANDARD_STRINGS) : List.of(SessionModes.NONE);
    }

    @Override
    public NameRules names() {
        return NAMES;
    }

    /** The protocol's count has 16 bits. */
    @Override
    public int mostParams() {
        return 65_535;
    }

    /** Naming an option keeps the statement from adding ANALYZE. */
    @Override
    public String explain() {
        return "EXPLAIN (COSTS) ";
    }

    @Override
    public @Nullable Forbidden forbids(FunctionCall call) {
        // With two arguments, the second is a query.
        if (call.name().equals("ts_rewrite") && call.arguments() < 3) {
            return Forbidden.DYNAMIC_SQL;
        }
        // x.http is far more likely a column than a call that takes one text.
        boolean column = call.name().equals("http") && !call.bracketed();
        return column ? null : PostgresFunctionNames.REFUSED.reason(call.schema(), call.name());
    }

    @Override
    public Set<MaintenanceForm> maintenance() {
        return Set.of(MaintenanceForm.SIGNAL_FUNCTIONS, MaintenanceForm.VACUUM_TABLES);
    }

    @Override
    public Set<MigrationForm> migrationForms() {
        return EnumSet.complementOf(EnumSet.of(MigrationForm.TABLE_REBUILDS, MigrationForm.INDEX_MODULES));
    }

    @Override
    public Map<String, SettingRule> settings() {
        return SettingRule.andSkipped(
                Map.of(
                        "lock_timeout",
                        new SettingRule.Shortens(1),
                        "statement_timeout",
                        new SettingRule.Shortens(1),
                        "check_function_bodies",
                        new SettingRule.Switches(),
                        "search_path",
                        new SettingRule.Path(),
                        "client_encoding",
                        new SettingRule.Assumed(Words.of("utf8 utf-8 unicode")),
                        "standard_conforming_strings",
                        new SettingRule.Assumed(Set.of(backslashEscapes ? "off" : "on")),
                        "xmloption",
                        new SettingRule.Assumed(Set.of("content")),
                        "default_tablespace",
                        new SettingRule.Assumed(Set.of("")),
                        "default_table_access_method",
                        new SettingRule.Assumed(Set.of("heap")),
                        "default_with_oids",
                        new SettingRule.Assumed(Words.of("false off"))),
                """
                idle_in_transaction_session_timeout transaction_timeout client_min_messages row_security escape_string_warning
                work_mem maintenance_work_mem max_parallel_maintenance_workers synchronous_commit""");
    }

    @Override
    public BuiltInFunctions functions() {
        return PostgresFunctionNames.BUILT_IN;
    }

    @Override
    public TableFunctionNames tableFunctions() {
        return PostgresFunctionNames.GIVE_ROWS;
    }

    @Override
    public FullTextNames fullTextNames() {
        return FullTextNames.NONE;
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return SYSTEM_SCHEMAS.contains(schema);
    }

    @Override
    public boolean isTemporarySchema(String schema) {
        return schema.startsWith("pg_temp");
    }

    @Override
    public Owner ownerOf(String table) {
        return table.startsWith("pg_") ? Owner.ENGINE_UNLESS_QUALIFIED : Owner.USER;
    }

    @Override
    public ClosedCatalogs closedCatalogs() {
        return CLOSED;
    }

    @Override
    public PasswordSettings passwordSettings() {
        return PASSWORDS;
    }
}
