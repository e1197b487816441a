package dev.sluice.domain.sql.dialect.sqlite;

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
import dev.sluice.domain.sql.dialect.RefusedFunctions;
import dev.sluice.domain.sql.dialect.SettingRule;
import dev.sluice.domain.sql.dialect.TableFunctionNames;
import dev.sluice.domain.sql.dialect.Words;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** SQLite's SQL: https://www.sqlite.org/lang_keywords.html */
public final class SqliteDialect implements Dialect {
    public static final Dialect SQLITE = new SqliteDialect();

    /** It would take a double-quoted name that it does not know for a string. */
    private static final NameRules NAMES = new NameRules(NameRules.Case.KEPT, NameRules.NEVER_CUT, "`", "\"");

    private static final RefusedFunctions REFUSED = new RefusedFunctions(Map.of(
            Forbidden.OUTSIDE, "load_extension readfile writefile edit fsdir zipfile fts3_tokenizer",
            Forbidden.DYNAMIC_SQL, "eval sqlite_dbpage sqlite_dbdata bytecode tables_used rtreecheck",
            Forbidden.ADMINISTRATION, "pragma_optimize pragma_wal_checkpoint pragma_incremental_vacuum"));
    private static final TableFunctionNames GIVE_ROWS = new TableFunctionNames(
            Set.of("generate_series"), Words.of("json_each json_tree jsonb_each jsonb_tree pragma_*"));
    private static final ClosedCatalogs DEFAULTS = new ClosedCatalogs(
            ClosedCatalogs.Where.SYSTEM_TABLES,
            List.of("pragma_*"),
            "pragma_table_*info dflt_value",
            "sqlite_*master sql\nsqlite_*schema sql");

    private static final ClosedCatalogs CLOSED = new ClosedCatalogs(
            ClosedCatalogs.Where.SYSTEM_TABLES, List.of(), "sqlite_stat* sample", "sqlite_stmt sql", DEFAULTS);

    /** The columns are those of fts5vocab's three kinds of table, and of fts4aux. */
    private static final FullTextNames FULL_TEXT = new FullTextNames(
            List.of(
                    List.of("term", "doc", "cnt"),
                    List.of("term", "col", "doc", "cnt"),
                    List.of("term", "doc", "col", "offset"),
                    List.of("term", "col", "documents", "occurrences")),
            List.of("_content", "_data", "_idx", "_segments", "_segdir", "_docsize"));

    /** Pragmas whose argument names a table or an index. */
    private static final Set<String> OF_A_TABLE = functionsOf("""
            table_info table_xinfo table_list index_list index_info index_xinfo foreign_key_list foreign_key_check
            integrity_check quick_check""");

    /** With an argument, most of these pragmas would change a setting. */
    private static final Set<String> OF_THE_DATABASE = functionsOf("""
            analysis_limit application_id auto_vacuum automatic_index busy_timeout cache_size cache_spill cell_size_check
            checkpoint_fullfsync collation_list compile_options data_version database_list defer_foreign_keys encoding
            foreign_keys freelist_count fullfsync function_list hard_heap_limit ignore_check_constraints journal_mode
            journal_size_limit legacy_alter_table locking_mode max_page_count module_list page_count page_size pragma_list
            query_only read_uncommitted recursive_triggers reverse_unordered_selects schema_version secure_delete
            soft_heap_limit synchronous temp_store threads trusted_schema user_version writable_schema""");

    private static final BuiltInFunctions BUILT_IN = new BuiltInFunctions(
            Set.of(),
            OF_THE_DATABASE.stream().map(Words::upperAscii).collect(Collectors.toSet()),
            OF_A_TABLE,
            Map.of());

    private SqliteDialect() {}

    private static Set<String> functionsOf(String pragmas) {
        return Words.of(pragmas.replaceAll("\\w+", "pragma_$0"));
    }

    @Override
    public boolean has(Quirk quirk) {
        return switch (quirk) {
            case BACKTICK_NAMES,
                    BRACKET_NAMES,
                    STRINGS_AS_NAMES,
                    BOM_IS_SPACE,
                    NAMED_PLACEHOLDERS,
                    RESERVED_LIMIT,
                    JOIN_KINDS_AS_NAMES,
                    TABLE_QUERIES,
                    BARE_TABLE_OPERANDS,
                    POSTFIX_ISNULL,
                    GROUPS_WITHOUT_HASHING,
                    POSTFIX_NOT_NULL,
                    IMPLICIT_RECURSION,
                    FORWARD_CTES,
                    CTES_AS_MACROS,
                    CASELESS_CTE_NAMES,
                    RETURNING,
                    PRAGMAS,
                    TRIGGERS_AMONG_TABLES,
                    NUMBERED_DUPLICATES,
                    ROW_IDS,
                    USING_KEEPS_FIRST_TABLE,
                    ORDER_BY_MATCHES_BRANCHES,
                    FULL_TEXT_TABLES -> true;
            case BACKSLASH_ESCAPES,
                    ESCAPE_STRINGS,
                    UNICODE_ESCAPES,
                    DOLLAR_STRINGS,
                    UNCERTAIN_DOLLARS,
                    DOUBLE_QUOTED_STRINGS,
                    NAMES_TYPED_FOR_STRINGS,
                    LOOSE_NAMES,
                    NATIONAL_LETTERS,
                    NESTED_COMMENTS,
                    HASH_COMMENTS,
                    EXECUTABLE_COMMENTS,
                    RETURN_ENDS_COMMENT,
                    VARIABLES,
                    BACKSLASH_NULL,
                    JSON_OPERATORS,
                    RESERVED_OFFSET,
                    RESERVED_TABLESAMPLE,
                    RESERVED_ONLY,
                    RESERVED_LATERAL,
                    STATEMENT_OPTIONS,
                    STRING_ALIASES,
                    MINUS,
                    BARE_VALUES,
                    SINGULAR_VALUE,
                    DUAL,
                    PARTITION_LISTS,
                    BARE_FUNCTIONS_IN_FROM,
                    BARE_MATCH_LISTS,
                    NTH_VALUE_FROM,
                    NEXTVAL_AS_FIELD,
                    REGCLASS,
                    INNER_CTES_ARE_BLIND,
                    BRACKETED_CTES_SPILL,
                    UNCERTAIN_CTE_CASE,
                    CYCLE_RESTRICT,
                    CHANGES_JOINS,
                    SELECT_INTO_TABLE,
                    ANONYMOUS_BLOCKS,
                    LISTS_OBJECTS,
                    ANALYZE_EXPLAINS,
                    READ_ONLY_PLANS_NO_CHANGES,
                    USER_FUNCTIONS,
                    EXTENSIONS,
                    BUILT_INS_WIN,
                    BARE_ROUTINE_BODIES,
                    SCHEMAS_ARE_DATABASES,
                    SEQUENCES_ARE_TABLES,
                    INLINE_INDEXES,
                    STORAGE_OPTIONS,
                    CONCURRENT_INDEXES,
                    REINDEX_NAMES_KIND,
                    ATTACHED_PARTITIONS,
                    ALTER_WITHOUT_COMMAS,
                    ALTER_VIEW_REDEFINES,
                    BARE_RENAME,
                    RENAME_MOVES_TABLE,
                    VIEWS_BIND_LATE,
                    VIEWS_KEEP_BARE_NAMES,
                    DOMAINS,
                    ROW_VALUES,
                    DECLARED_FUNCTION_COLUMNS,
                    EXACT_COLUMN_NAMES,
                    WINDOWS_SEE_OUTPUTS,
                    UPSERT_SEES_SOURCE,
                    PLANS_SHOW_VALUES,
                    ISNULL_FUNCTION,
                    PIPES_AS_OR,
                    INTERVAL_EXPRESSIONS,
                    DEFAULT_PLAN_IS_TRADITIONAL -> false;
        };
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
        return NAMES;
    }

    /** As its driver builds it. */
    @Override
    public int mostParams() {
        return 250_000;
    }

    @Override
    public String explain() {
        return "EXPLAIN QUERY PLAN ";
    }

    @Override
    public @Nullable Forbidden forbids(FunctionCall call) {
        // Its table functions need no brackets, but a user's table may well be called edit.
        boolean called = call.bracketed()
                || call.name().startsWith("pragma_")
                || call.name().startsWith("sqlite_");
        return called ? REFUSED.reason(call.schema(), call.name()) : null;
    }

    @Override
    public Set<MaintenanceForm> maintenance() {
        return Set.of(MaintenanceForm.VACUUM_FILE);
    }

    @Override
    public Set<MigrationForm> migrationForms() {
        return Set.of(MigrationForm.TEMPORARY_TABLES, MigrationForm.TABLE_REBUILDS, MigrationForm.INDEX_MODULES);
    }

    @Override
    public Map<String, SettingRule> settings() {
        return SettingRule.andSkipped(
                Map.of("foreign_keys", new SettingRule.ForeignKeys()), "defer_foreign_keys foreign_key_check");
    }

    @Override
    public BuiltInFunctions functions() {
        return BUILT_IN;
    }

    @Override
    public TableFunctionNames tableFunctions() {
        return GIVE_ROWS;
    }

    @Override
    public FullTextNames fullTextNames() {
        return FULL_TEXT;
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return false;
    }

    @Override
    public boolean isTemporarySchema(String schema) {
        return schema.equalsIgnoreCase("temp");
    }

    /** A table called {@code pragma_table_list} would be read in place of the catalog that the rules go by. */
    @Override
    public Owner ownerOf(String table) {
        boolean reserved = table.startsWith("sqlite_") || table.startsWith("pragma_");
        return reserved && !table.equals("sqlite_sequence") ? Owner.ENGINE : Owner.USER;
    }

    @Override
    public ClosedCatalogs closedCatalogs() {
        return CLOSED;
    }

    @Override
    public PasswordSettings passwordSettings() {
        return PasswordSettings.NONE;
    }
}
