package dev.sluice.domain.sql.dialect.mysql;

import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.mask.MaskPlan;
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
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The SQL of MySQL, and of MariaDB: https://dev.mysql.com/doc/refman/8.4/en/language-structure.html */
public final class MySqlDialect implements Dialect {
    public static final Dialect MYSQL = new MySqlDialect(Server.MYSQL, SessionModes.NONE);
    public static final Dialect MARIADB = new MySqlDialect(Server.MARIADB, SessionModes.NONE);

    private static final NameRules NAMES = new NameRules(NameRules.Case.KEPT, NameRules.NEVER_CUT, "`", "`");
    private static final Set<String> SYSTEM_SCHEMAS = Words.of("information_schema mysql performance_schema sys");
    private static final ClosedCatalogs DEFAULTS = new ClosedCatalogs(
            ClosedCatalogs.Where.SYSTEM_TABLES,
            List.of(),
            "columns column_default\nshow_columns default",
            "show_create createtable");

    private static final ClosedCatalogs CLOSED =
            new ClosedCatalogs(ClosedCatalogs.Where.SYSTEM_TABLES, List.of(), """
            user authentication_string password user_attributes
            global_priv priv
            servers options
            error_log data
            replication_* *error_message
            column_statistics histogram
            column_stats min_value max_value histogram
            data_locks lock_data
            innodb_locks lock_data
            innodb_ft_index_* word
            events_statements_* message_text
            user_variables_by_thread variable_value
            """, """
            *processlist info info_binary current_statement last_statement
            threads processlist_info
            innodb_trx trx_query
            events_statements_* sql_text query_sample_text
            prepared_statements_instances sql_text
            session current_statement last_statement
            x$session current_statement last_statement
            *_lock_waits waiting_query blocking_query
            general_log argument
            slow_log sql_text
            query_cache_info statement_text
            show_grants grants*
            show_profiles query
            """, DEFAULTS);

    private static final PasswordSettings PASSWORDS = new PasswordSettings(
            Set.of("report_password"),
            Set.of("global_variables", "session_variables"),
            Set.of("report_password", "wsrep_sst_auth"),
            null);

    private enum Server {
        MYSQL,
        MARIADB
    }

    private final Server server;
    private final SessionModes modes;

    private MySqlDialect(Server server, SessionModes modes) {
        this.server = server;
        this.modes = modes;
    }

    @Override
    public boolean has(Quirk quirk) {
        return switch (quirk) {
            case BACKSLASH_ESCAPES -> !modes.names().contains(SqlModes.NO_BACKSLASH_ESCAPES);
            case UNCERTAIN_DOLLARS, RESERVED_LATERAL, NTH_VALUE_FROM, BRACKETED_CTES_SPILL -> server == Server.MYSQL;
            case DOUBLE_QUOTED_STRINGS -> !modes.names().contains(SqlModes.ANSI_QUOTES);
            case NAMES_TYPED_FOR_STRINGS -> modes.names().contains(SqlModes.ANSI_QUOTES);
            case FORWARD_CTES,
                    INNER_CTES_ARE_BLIND,
                    RETURNING,
                    ANALYZE_EXPLAINS,
                    WINDOWS_SEE_OUTPUTS,
                    DEFAULT_PLAN_IS_TRADITIONAL -> server == Server.MARIADB;
            case BACKTICK_NAMES,
                    LOOSE_NAMES,
                    HASH_COMMENTS,
                    EXECUTABLE_COMMENTS,
                    VARIABLES,
                    BACKSLASH_NULL,
                    RESERVED_LIMIT,
                    STATEMENT_OPTIONS,
                    STRING_ALIASES,
                    TABLE_QUERIES,
                    SINGULAR_VALUE,
                    DUAL,
                    PARTITION_LISTS,
                    BARE_MATCH_LISTS,
                    UNCERTAIN_CTE_CASE,
                    CYCLE_RESTRICT,
                    CHANGES_JOINS,
                    LISTS_OBJECTS,
                    READ_ONLY_PLANS_NO_CHANGES,
                    USER_FUNCTIONS,
                    BUILT_INS_WIN,
                    BARE_ROUTINE_BODIES,
                    SCHEMAS_ARE_DATABASES,
                    SEQUENCES_ARE_TABLES,
                    INLINE_INDEXES,
                    STORAGE_OPTIONS,
                    ALTER_VIEW_REDEFINES,
                    RENAME_MOVES_TABLE,
                    VIEWS_BIND_LATE,
                    UPSERT_SEES_SOURCE,
                    ISNULL_FUNCTION,
                    PIPES_AS_OR,
                    INTERVAL_EXPRESSIONS,
                    GROUPS_WITHOUT_HASHING,
                    PLANS_SHOW_VALUES -> true;
            case ESCAPE_STRINGS,
                    UNICODE_ESCAPES,
                    DOLLAR_STRINGS,
                    BRACKET_NAMES,
                    STRINGS_AS_NAMES,
                    NATIONAL_LETTERS,
                    NESTED_COMMENTS,
                    RETURN_ENDS_COMMENT,
                    BOM_IS_SPACE,
                    NAMED_PLACEHOLDERS,
                    JSON_OPERATORS,
                    RESERVED_OFFSET,
                    RESERVED_TABLESAMPLE,
                    RESERVED_ONLY,
                    JOIN_KINDS_AS_NAMES,
                    MINUS,
                    BARE_VALUES,
                    BARE_FUNCTIONS_IN_FROM,
                    BARE_TABLE_OPERANDS,
                    POSTFIX_ISNULL,
                    POSTFIX_NOT_NULL,
                    NEXTVAL_AS_FIELD,
                    REGCLASS,
                    IMPLICIT_RECURSION,
                    CTES_AS_MACROS,
                    CASELESS_CTE_NAMES,
                    SELECT_INTO_TABLE,
                    ANONYMOUS_BLOCKS,
                    PRAGMAS,
                    EXTENSIONS,
                    TRIGGERS_AMONG_TABLES,
                    CONCURRENT_INDEXES,
                    REINDEX_NAMES_KIND,
                    ATTACHED_PARTITIONS,
                    ALTER_WITHOUT_COMMAS,
                    BARE_RENAME,
                    VIEWS_KEEP_BARE_NAMES,
                    DOMAINS,
                    ROW_VALUES,
                    DECLARED_FUNCTION_COLUMNS,
                    EXACT_COLUMN_NAMES,
                    NUMBERED_DUPLICATES,
                    ROW_IDS,
                    USING_KEEPS_FIRST_TABLE,
                    ORDER_BY_MATCHES_BRANCHES,
                    FULL_TEXT_TABLES -> false;
        };
    }

    @Override
    public Dialect under(SessionModes modes) {
        SqlModes.refuseUnknown(modes);
        return new MySqlDialect(server, modes);
    }

    @Override
    public List<SessionModes> readings(String sql) {
        return SqlModes.readings(sql);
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

    /** The other formats can print stored values. Naming one also keeps the statement from adding ANALYZE. */
    @Override
    public String explain() {
        return "EXPLAIN FORMAT=TRADITIONAL ";
    }

    @Override
    public @Nullable Forbidden forbids(FunctionCall call) {
        String name = MySqlFunctionNames.unaccented(call.name());
        // With an argument it sets what the session's next caller reads, which only a change has reason to do.
        if (name.equals("last_insert_id") && call.arguments() > 0 && !call.inChange()) {
            return Forbidden.SESSION;
        }
        return MySqlFunctionNames.REFUSED.reason(call.schema(), name);
    }

    @Override
    public Optional<MaskPlan> reportFilter(List<String> words) {
        return Collections.indexOfSubList(words, List.of("INNODB", "STATUS")) < 0
                ? Optional.empty()
                : Optional.of(new InnodbStatus(this));
    }

    @Override
    public Set<MaintenanceForm> maintenance() {
        return Set.of(MaintenanceForm.KILL, MaintenanceForm.TABLE_COMMANDS);
    }

    @Override
    public Set<MigrationForm> migrationForms() {
        return Set.of(MigrationForm.TEMPORARY_TABLES, MigrationForm.GRANTS);
    }

    @Override
    public Map<String, SettingRule> settings() {
        return SettingRule.andSkipped(
                Map.of(
                        "lock_wait_timeout",
                        new SettingRule.Shortens(1000),
                        "innodb_lock_wait_timeout",
                        new SettingRule.Shortens(1000),
                        "names",
                        new SettingRule.Assumed(Words.of("utf8 utf8mb3 utf8mb4")),
                        "character_set_client",
                        new SettingRule.Assumed(Words.of("utf8 utf8mb3 utf8mb4")),
                        "time_zone",
                        new SettingRule.ShapesValues(),
                        "sql_mode",
                        new SettingRule.ShapesValues(),
                        "collation_connection",
                        new SettingRule.ShapesValues(),
                        "foreign_key_checks",
                        new SettingRule.ForeignKeys()),
                "unique_checks sql_notes note_verbosity character_set_results");
    }

    @Override
    public BuiltInFunctions functions() {
        return MySqlFunctionNames.BUILT_IN;
    }

    @Override
    public TableFunctionNames tableFunctions() {
        return TableFunctionNames.NONE;
    }

    @Override
    public FullTextNames fullTextNames() {
        return FullTextNames.NONE;
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return SYSTEM_SCHEMAS.contains(schema.toLowerCase(Locale.ROOT));
    }

    @Override
    public boolean isTemporarySchema(String schema) {
        return false;
    }

    @Override
    public Owner ownerOf(String table) {
        return Owner.USER;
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
