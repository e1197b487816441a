package dev.sluice.domain.sql.dialect;

/**
 * One way in which engines read the same text differently. Neither answer is a safe default: an engine that nests
 * comments and one that does not can each hide a statement from a guard that assumes the other.
 */
public enum Quirk {
    // Tokens

    /** A backslash escapes in every string. A session's modes can change this. */
    BACKSLASH_ESCAPES,
    /** {@code E'…'} takes backslash escapes, and a string goes on after a line break. */
    ESCAPE_STRINGS,
    /** {@code U&'…'} and {@code U&"…"} spell characters by number. */
    UNICODE_ESCAPES,
    /** {@code $tag$…$tag$} is a string, and {@code $1} a placeholder. */
    DOLLAR_STRINGS,
    /** Some versions read {@code $tag$} as a quote and others as a name, so it is refused. */
    UNCERTAIN_DOLLARS,
    /** {@code "…"} is a string. A session's modes can change this. */
    DOUBLE_QUOTED_STRINGS,
    /** {@code "…"} is a name, but the engine's other servers take it for a string, so it may have been typed as one. */
    NAMES_TYPED_FOR_STRINGS,
    BACKTICK_NAMES,
    BRACKET_NAMES,
    /** A string is taken for a name wherever only a name fits, as in {@code c.'password'}. */
    STRINGS_AS_NAMES,
    /** A name may start with a digit, and a word that touches a dot is never a keyword. */
    LOOSE_NAMES,
    /** {@code @}, {@code #} and {@code $} are letters. */
    NATIONAL_LETTERS,
    NESTED_COMMENTS,
    /** {@code #} starts a comment, and {@code --} does so only before a space: {@code 5--2} is 7. */
    HASH_COMMENTS,
    /** The server runs what follows {@code /*!}, and obeys hints after {@code /*+}. */
    EXECUTABLE_COMMENTS,
    /** A carriage return ends a line comment, as a line feed does everywhere. */
    RETURN_ENDS_COMMENT,
    /** A byte-order mark between tokens is a space. */
    BOM_IS_SPACE,
    /** {@code @name} and {@code @@name} are variables. */
    VARIABLES,
    /** {@code :a}, {@code @a}, {@code #a} and {@code $a(…)} are placeholders, and the last swallows quotes. */
    NAMED_PLACEHOLDERS,
    /** {@code \N} is NULL. */
    BACKSLASH_NULL,
    /** {@code #>}, {@code #>>}, {@code @>}, {@code <@} and {@code @@} are operators. */
    JSON_OPERATORS,

    // Queries

    /** LIMIT is never a name, and any expression may follow it. Without this, only a count may. */
    RESERVED_LIMIT,
    /** The same for OFFSET. */
    RESERVED_OFFSET,
    /** TABLESAMPLE is never an alias. */
    RESERVED_TABLESAMPLE,
    /** {@code FROM ONLY t} reads t, and not a table called "only". */
    RESERVED_ONLY,
    /** {@code FROM LATERAL f(x)} calls f, and reads no table called "lateral". */
    RESERVED_LATERAL,
    /** LEFT and the other kinds of join can be a table's name. */
    JOIN_KINDS_AS_NAMES,
    /** Words such as IGNORE, STRAIGHT_JOIN and PROCEDURE say how a statement runs, and are no names. */
    STATEMENT_OPTIONS,
    /** {@code SELECT a 'b'} calls the column b. */
    STRING_ALIASES,
    /** MINUS between two queries means EXCEPT. */
    MINUS,
    /** {@code (TABLE t)} is a query. */
    TABLE_QUERIES,
    /** {@code VALUES 1, 2} needs no brackets around a row of one value. */
    BARE_VALUES,
    /** VALUE may stand for VALUES. */
    SINGULAR_VALUE,
    /** {@code FROM DUAL} reads no table. */
    DUAL,
    /** {@code FROM t PARTITION (a, b)} picks partitions. */
    PARTITION_LISTS,
    /** {@code FROM CURRENT_USER} calls a function. */
    BARE_FUNCTIONS_IN_FROM,
    /** {@code x IN t} reads the table t, and so does {@code FROM t()}. */
    BARE_TABLE_OPERANDS,
    /** {@code MATCH a, b AGAINST (…)} needs no brackets around its columns. */
    BARE_MATCH_LISTS,
    /** {@code nth_value(a, 2) FROM FIRST OVER …} starts no FROM clause. */
    NTH_VALUE_FROM,
    /** {@code a ISNULL} and {@code a NOTNULL} test for NULL. Without this, the word may be an alias. */
    POSTFIX_ISNULL,
    /** So does {@code a NOT NULL}. */
    POSTFIX_NOT_NULL,
    /** So does {@code ISNULL(a)}. Without this, it may be a user's function. */
    ISNULL_FUNCTION,
    /** {@code a || b} is {@code a OR b}, or a session's modes can make it so. */
    PIPES_AS_OR,
    /** Any expression may stand between INTERVAL and its unit, as in {@code INTERVAL a AND b DAY}. */
    INTERVAL_EXPRESSIONS,
    /** DISTINCT and GROUP BY give rows as they come, or sorted by the compared columns from the left; never by a hash. */
    GROUPS_WITHOUT_HASHING,
    /** {@code s.NEXTVAL} advances the sequence s. */
    NEXTVAL_AS_FIELD,
    /** {@code 't'::regclass} names the table t, and a function that takes a table reads its name as SQL does. */
    REGCLASS,

    // CTEs

    /** A CTE can name itself without RECURSIVE. */
    IMPLICIT_RECURSION,
    /** Where a CTE can name itself, it can name the later ones too. */
    FORWARD_CTES,
    /**
     * The CTEs of a subquery's WITH may not see those of the query around it, and read a table of that name instead.
     */
    INNER_CTES_ARE_BLIND,
    /** The WITH of a bracketed term takes the place of the outer one, for the terms that follow too. */
    BRACKETED_CTES_SPILL,
    /** A CTE's columns resolve where it is used, as if its text stood there. */
    CTES_AS_MACROS,
    /** The case of ASCII letters does not matter in a CTE's name, even in quotes. */
    CASELESS_CTE_NAMES,
    /** A server's setting decides whether case matters in a CTE's name, so two spellings are refused. */
    UNCERTAIN_CTE_CASE,
    /** A CYCLE clause ends in RESTRICT. Without this, it ends in USING and a name. */
    CYCLE_RESTRICT,

    // Other statements

    /** A change can end in RETURNING, which is never a name. */
    RETURNING,
    /** An UPDATE or DELETE may change several tables of a join, and each assignment sees those before it. */
    CHANGES_JOINS,
    /** {@code SELECT … INTO t} creates a table. Without this, INTO is refused. */
    SELECT_INTO_TABLE,
    /** {@code DO '…'} runs code. */
    ANONYMOUS_BLOCKS,
    /**
     * SHOW lists tables, columns and definitions, and {@code DESCRIBE t} columns. Without this, SHOW names a setting.
     */
    LISTS_OBJECTS,
    /** {@code PRAGMA name} reads or changes a setting, and each one that reads is among the dialect's functions as {@code pragma_name}. */
    PRAGMAS,
    /** {@code ANALYZE SELECT …} runs the statement and prints its plan. */
    ANALYZE_EXPLAINS,
    /** Read-only mode refuses even the EXPLAIN of a change. */
    READ_ONLY_PLANS_NO_CHANGES,

    // Definitions

    /** Users can store functions in the database, and those can change data. */
    USER_FUNCTIONS,
    /** Extensions add functions, which the catalog tells from the engine's and the users' own. */
    EXTENSIONS,
    /** A user's function cannot overload a built-in one: a bare name that touches its bracket means the engine's. */
    BUILT_INS_WIN,
    /** A routine's body may be an IF with no BEGIN around it. */
    BARE_ROUTINE_BODIES,
    /** CREATE SCHEMA makes a database, so it is refused. */
    SCHEMAS_ARE_DATABASES,
    /** CREATE OR REPLACE SEQUENCE drops any table of its name. */
    SEQUENCES_ARE_TABLES,
    /** A trigger is dropped by its name alone, which table rules cover as they do an index's. */
    TRIGGERS_AMONG_TABLES,
    /** KEY and INDEX are reserved, and define a named index inside a table, as in {@code KEY k (name(10))}. */
    INLINE_INDEXES,
    /**
     * A table's options pick its storage, as {@code ENGINE = CSV} does. Without this, they set its owner and row
     * security.
     */
    STORAGE_OPTIONS,
    /** An index is made or dropped CONCURRENTLY, outside any transaction. */
    CONCURRENT_INDEXES,
    /** REINDEX is followed by TABLE, INDEX, or a word for many of them, such as SCHEMA. */
    REINDEX_NAMES_KIND,
    /** {@code ATTACH PARTITION p} names a table. Without this, it is refused. */
    ATTACHED_PARTITIONS,
    /** No commas part the actions of ALTER TABLE. */
    ALTER_WITHOUT_COMMAS,
    /** ALTER VIEW gives the view a new query. */
    ALTER_VIEW_REDEFINES,
    /** {@code RENAME a TO b} needs no TABLE. */
    BARE_RENAME,
    /** {@code ALTER TABLE s.a RENAME b} needs no TO, and moves the table to the call's schema. */
    RENAME_MOVES_TABLE,
    /** A view's names mean the columns of whichever table has the name when the view is read. */
    VIEWS_BIND_LATE,
    /** The catalog keeps a view's text as it was typed, so a bare name in it may mean the view's schema. */
    VIEWS_KEEP_BARE_NAMES,
    /** Users make types that check values, under any name that is no standard type's, such as {@code blob}. */
    DOMAINS,

    // Where a value can go

    /** A table's name is a value, the whole row, and {@code x.f} may mean {@code f(x)}. */
    ROW_VALUES,
    /** The catalog knows the columns that a function in FROM gives, and ROWS FROM joins several. */
    DECLARED_FUNCTION_COLUMNS,
    /** A name finds only the column that is stored with exactly its case and accents. */
    EXACT_COLUMN_NAMES,
    /** A subquery's second column of one name is called {@code name:1}. */
    NUMBERED_DUPLICATES,
    /** {@code rowid} and {@code oid} are other names for an integer primary key. */
    ROW_IDS,
    /** After a join with USING, {@code *} starts with the whole first table, not with the merged columns. */
    USING_KEEPS_FIRST_TABLE,
    /** ORDER BY after a set operation may repeat an expression of any branch to mean that column. */
    ORDER_BY_MATCHES_BRANCHES,
    /** A window's keys resolve as those of ORDER BY do, to aliases and positions too. */
    WINDOWS_SEE_OUTPUTS,
    /** ON DUPLICATE KEY UPDATE can read the tables that the rows came from. */
    UPSERT_SEES_SOURCE,
    /** A full-text table searches all its columns at once, and keeps their values in other tables too. */
    FULL_TEXT_TABLES,
    /** A plan shows the values of a row that its key fixes. */
    PLANS_SHOW_VALUES,
    /** An EXPLAIN that names no format has the one that shows no values, whatever the server's settings. */
    DEFAULT_PLAN_IS_TRADITIONAL
}
