package dev.sluice.domain.sql.dialect.db2;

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
import dev.sluice.domain.sql.dialect.Words;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Db2's SQL: https://www.ibm.com/docs/en/db2/12.1?topic=elements-tokens */
public final class Db2Dialect implements Dialect {
    public static final Dialect DB2 = new Db2Dialect();

    private static final NameRules NAMES = new NameRules(NameRules.Case.UPPER, NameRules.NEVER_CUT, "\"", "\"");
    private static final Set<String> SYSTEM_SCHEMAS = Words.of("SYSIBM SYSIBMADM SYSCAT SYSSTAT SYSPROC SYSFUN");
    private static final RefusedFunctions REFUSED = new RefusedFunctions(Map.of(
            Forbidden.DYNAMIC_SQL, """
            xmlquery xmltable xmlexists execute_immediate admin_move_table* admin_copy_schema exec_ddl_statement
            create_wrapped DBMS_SQL.* DBMS_JOB.*""",
            Forbidden.ADMINISTRATION, """
            admin_cmd admin_drop_schema admin_task_* admin_set_* wlm_cancel_activity wlm_set_* audit_archive
            audit_delim_extract sysinstallobjects""",
            Forbidden.OUTSIDE, """
            fopen fremove frename fcopy install_jar replace_jar pd_get_diag_hist pd_get_log_msgs UTL_DIR.* UTL_FILE.*
            UTL_MAIL.* UTL_SMTP.* UTL_TCP.*""",
            Forbidden.WAITING, "sleep waitone waitany signal send_message receive_message"));
    private static final ClosedCatalogs DEFAULTS =
            new ClosedCatalogs(ClosedCatalogs.Where.SYSTEM_TABLES, List.of(), "*columns* default column_def*", "");

    private static final ClosedCatalogs CLOSED =
            new ClosedCatalogs(ClosedCatalogs.Where.SYSTEM_TABLES, List.of("*"), """
            *coldist colvalue
            *colgroupdist colvalue
            *columns high2key low2key
            """, """
            mon_* stmt_text *_stmt_text
            snap* stmt_text
            """, DEFAULTS);

    private Db2Dialect() {}

    @Override
    public boolean has(Quirk quirk) {
        return switch (quirk) {
            case UNICODE_ESCAPES,
                    NATIONAL_LETTERS,
                    NESTED_COMMENTS,
                    RETURN_ENDS_COMMENT,
                    RESERVED_LATERAL,
                    MINUS,
                    BARE_VALUES,
                    NTH_VALUE_FROM,
                    POSTFIX_ISNULL,
                    NEXTVAL_AS_FIELD,
                    IMPLICIT_RECURSION,
                    USER_FUNCTIONS,
                    ALTER_WITHOUT_COMMAS,
                    BARE_RENAME,
                    VIEWS_KEEP_BARE_NAMES -> true;
            case BACKSLASH_ESCAPES,
                    ESCAPE_STRINGS,
                    DOLLAR_STRINGS,
                    UNCERTAIN_DOLLARS,
                    DOUBLE_QUOTED_STRINGS,
                    NAMES_TYPED_FOR_STRINGS,
                    BACKTICK_NAMES,
                    BRACKET_NAMES,
                    STRINGS_AS_NAMES,
                    LOOSE_NAMES,
                    HASH_COMMENTS,
                    EXECUTABLE_COMMENTS,
                    BOM_IS_SPACE,
                    VARIABLES,
                    NAMED_PLACEHOLDERS,
                    BACKSLASH_NULL,
                    JSON_OPERATORS,
                    RESERVED_LIMIT,
                    RESERVED_OFFSET,
                    RESERVED_TABLESAMPLE,
                    RESERVED_ONLY,
                    JOIN_KINDS_AS_NAMES,
                    STATEMENT_OPTIONS,
                    STRING_ALIASES,
                    TABLE_QUERIES,
                    SINGULAR_VALUE,
                    DUAL,
                    PARTITION_LISTS,
                    BARE_FUNCTIONS_IN_FROM,
                    BARE_TABLE_OPERANDS,
                    BARE_MATCH_LISTS,
                    POSTFIX_NOT_NULL,
                    REGCLASS,
                    FORWARD_CTES,
                    INNER_CTES_ARE_BLIND,
                    BRACKETED_CTES_SPILL,
                    CTES_AS_MACROS,
                    CASELESS_CTE_NAMES,
                    UNCERTAIN_CTE_CASE,
                    CYCLE_RESTRICT,
                    RETURNING,
                    CHANGES_JOINS,
                    SELECT_INTO_TABLE,
                    ANONYMOUS_BLOCKS,
                    LISTS_OBJECTS,
                    PRAGMAS,
                    ANALYZE_EXPLAINS,
                    READ_ONLY_PLANS_NO_CHANGES,
                    EXTENSIONS,
                    BUILT_INS_WIN,
                    BARE_ROUTINE_BODIES,
                    SCHEMAS_ARE_DATABASES,
                    SEQUENCES_ARE_TABLES,
                    TRIGGERS_AMONG_TABLES,
                    INLINE_INDEXES,
                    STORAGE_OPTIONS,
                    CONCURRENT_INDEXES,
                    REINDEX_NAMES_KIND,
                    ATTACHED_PARTITIONS,
                    ALTER_VIEW_REDEFINES,
                    RENAME_MOVES_TABLE,
                    VIEWS_BIND_LATE,
                    DOMAINS,
                    ROW_VALUES,
                    DECLARED_FUNCTION_COLUMNS,
                    EXACT_COLUMN_NAMES,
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

    /** The protocol's count has 16 bits, which Db2 takes as signed. */
    @Override
    public int mostParams() {
        return 32_767;
    }

    @Override
    public String explain() {
        return "EXPLAIN PLAN FOR ";
    }

    @Override
    public @Nullable Forbidden forbids(FunctionCall call) {
        return REFUSED.reason(call.schema(), call.name());
    }

    /** A user's function can have almost any name. */
    @Override
    public BuiltInFunctions functions() {
        return BuiltInFunctions.NONE;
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
        return SYSTEM_SCHEMAS.contains(Words.upperAscii(schema.stripTrailing()));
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
        return PasswordSettings.NONE;
    }
}
