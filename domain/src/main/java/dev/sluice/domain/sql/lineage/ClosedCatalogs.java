package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Dialect;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Catalog columns that hold samples of rows, password hashes or other sessions' SQL, under harmless names. */
final class ClosedCatalogs {
    private record Entry(Glob table, List<Glob> columns, boolean queryText) {}

    private static final List<Entry> POSTGRESQL = parse("""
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
            """);
    private static final List<Entry> MYSQL = parse("""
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
            """);
    private static final List<Entry> SQLITE = parse("sqlite_stat* sample", "sqlite_stmt sql");
    private static final List<Entry> DB2 = parse("""
            *coldist colvalue
            *colgroupdist colvalue
            *columns high2key low2key
            """, """
            mon_* stmt_text *_stmt_text
            snap* stmt_text
            """);

    private ClosedCatalogs() {}

    static boolean covers(Dialect dialect, TableName table) {
        for (Entry entry : entries(dialect)) {
            if (entry.table().matches(table.name())) {
                return true;
            }
        }
        return false;
    }

    static @Nullable Origin origin(Dialect dialect, TableName table, String column) {
        for (Entry entry : entries(dialect)) {
            if (entry.table().matches(table.name()) && Glob.anyMatches(entry.columns(), Output.key(column))) {
                return new Origin(table, column, entry.queryText());
            }
        }
        return null;
    }

    private static List<Entry> entries(Dialect dialect) {
        return switch (dialect.engine()) {
            case POSTGRESQL -> POSTGRESQL;
            case MYSQL, MARIADB -> MYSQL;
            case SQLITE -> SQLITE;
            case DB2 -> DB2;
            case REDIS, MONGODB, ELASTICSEARCH -> List.of();
        };
    }

    /** Each line is a table and its columns. */
    private static List<Entry> parse(String values, String queryTexts) {
        List<Entry> entries = new ArrayList<>();
        for (boolean queryText : new boolean[] {false, true}) {
            for (String line : (queryText ? queryTexts : values).lines().toList()) {
                List<Glob> words = Glob.all(List.of(line.split(" ", -1)));
                entries.add(new Entry(words.getFirst(), words.subList(1, words.size()), queryText));
            }
        }
        return entries;
    }
}
