package dev.sluice.domain.sql.dialect.postgres;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.BuiltInFunctions;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.RefusedFunctions;
import dev.sluice.domain.sql.dialect.TableFunctionNames;
import dev.sluice.domain.sql.dialect.Words;
import java.util.Map;
import java.util.Set;

/** The functions of PostgreSQL and its common extensions that the guard knows by name. */
final class PostgresFunctionNames {
    static final RefusedFunctions REFUSED = new RefusedFunctions(Map.of(
            Forbidden.DYNAMIC_SQL, """
            cron.* query_to_xml* cursor_to_xml* table_to_xml* schema_to_xml* database_to_xml* ts_stat connectby
            crosstab crosstab2 crosstab3 crosstab4 pg_background_* run_command_on_* master_run_on_worker pgr_*
            xpath_table get_raw_page bt_page_items bt_multi_page_stats heap_page_item* tuple_data_split pg_get_wal_*
            pg_logical_slot_* pg_stat_get_backend_activity pg_mcv_list_items pg_dirtyread hypopg_create_index
            st_findextent st_find_extent st_estimatedextent st_estimated_extent addgeometrycolumn dropgeometrycolumn
            dropgeometrytable updategeometrysrid populate_geometry_columns""",
            Forbidden.OUTSIDE, """
            aws_lambda.* aws_s3.* pg_read_file* pg_read_binary_file pg_ls_dir* pg_stat_file pg_file_write pg_file_rename
            pg_file_unlink pg_file_sync pg_file_read pg_logdir_ls dblink* postgres_fdw_* lo_import lo_export lo_create
            lo_creat lo_unlink lo_put lo_from_bytea lo_open lo_truncate* lowrite http http_get http_post http_put
            http_patch http_delete http_head query_export_to_s3 table_import_from_s3""",
            Forbidden.WAITING, """
            pg_sleep* pg_advisory_* pg_try_advisory_* pg_notify pg_wal_replay_wait""",
            Forbidden.ANY_SESSION, "pg_cancel_backend pg_terminate_backend",
            Forbidden.SESSION, "set_config setseed set_limit set_user set_user_u pg_export_snapshot",
            Forbidden.ADMINISTRATION, """
            pg_reload_conf pg_rotate_logfile* pg_switch_wal pg_promote pg_create_* pg_drop_replication_slot
            pg_copy_logical_replication_slot pg_copy_physical_replication_slot pg_replication_slot_advance
            pg_replication_origin_* pg_sync_replication_slots pg_logical_emit_message pg_backup_start pg_backup_stop
            pg_start_backup pg_stop_backup pg_wal_replay_pause pg_wal_replay_resume pg_stat_reset*
            pg_stat_statements_reset pg_stat_force_next_flush pg_log_* pg_import_system_collations pg_restore_*
            pg_clear_* pg_prewarm autoprewarm_* pg_buffercache_evict* pg_truncate_visibility_map pg_nextoid
            pg_extension_config_dump binary_upgrade_* brin_summarize_* brin_desummarize_range gin_clean_pending_list
            heap_force_* schedule_in_database"""));

    private static final Set<String> GRAMMAR = Words.of("""
            ALL AS BETWEEN CHAR CHARACTER CHECK DECIMAL DEFAULT DISTINCT EXISTS FLOAT FROM GROUP INT INTEGER BIGINT
            SMALLINT NUMERIC ON UNIQUE USING VALUES VARCHAR WHERE WITH COALESCE ANY ARRAY CAST EXTRACT GREATEST
            GROUPING INTERVAL LEAST NULLIF POSITION ROW SOME TIME TIMESTAMP TRIM CURRENT_TIME CURRENT_TIMESTAMP
            LOCALTIME LOCALTIMESTAMP""");
    private static final Set<String> COMMON = Words.of("""
            OVER FILTER BY LIKE ILIKE CONFLICT ROLLUP CUBE SETS COUNT SUM AVG MIN MAX BOOL_AND BOOL_OR EVERY STDDEV
            STDDEV_POP STDDEV_SAMP VARIANCE CORR MODE STRING_AGG ARRAY_AGG PERCENTILE_CONT PERCENTILE_DISC ROW_NUMBER
            RANK DENSE_RANK PERCENT_RANK CUME_DIST NTILE LAG LEAD FIRST_VALUE LAST_VALUE NTH_VALUE ABS ROUND CEIL
            CEILING FLOOR TRUNC MOD POWER SQRT LN LOG EXP SIGN RANDOM WIDTH_BUCKET LOWER UPPER INITCAP LENGTH
            CHAR_LENGTH OCTET_LENGTH BTRIM LTRIM RTRIM LEFT RIGHT SUBSTR SUBSTRING STRPOS REPLACE TRANSLATE SPLIT_PART
            REPEAT REVERSE LPAD RPAD CHR ASCII CONCAT CONCAT_WS FORMAT STARTS_WITH MD5 SHA256 ENCODE DECODE
            REGEXP_REPLACE REGEXP_MATCH REGEXP_MATCHES REGEXP_SPLIT_TO_ARRAY REGEXP_SPLIT_TO_TABLE NOW CLOCK_TIMESTAMP
            AGE DATE DATE_BIN DATE_TRUNC DATE_PART MAKE_DATE MAKE_INTERVAL TIMEZONE TO_CHAR TO_DATE TO_NUMBER
            TO_TIMESTAMP GENERATE_SERIES UNNEST CARDINALITY ARRAY_LENGTH ARRAY_POSITION ARRAY_REMOVE ARRAY_APPEND
            ARRAY_TO_STRING STRING_TO_ARRAY TO_JSON TO_JSONB ROW_TO_JSON JSON_AGG JSONB_AGG JSON_OBJECT_AGG
            JSONB_OBJECT_AGG JSON_BUILD_OBJECT JSONB_BUILD_OBJECT JSON_BUILD_ARRAY JSONB_BUILD_ARRAY JSON_EACH
            JSONB_EACH JSONB_EACH_TEXT JSON_ARRAY_ELEMENTS JSONB_ARRAY_ELEMENTS JSONB_ARRAY_ELEMENTS_TEXT
            JSON_ARRAY_LENGTH JSONB_ARRAY_LENGTH JSONB_OBJECT_KEYS JSONB_TYPEOF JSONB_SET JSONB_PRETTY
            JSONB_PATH_QUERY TO_TSVECTOR TO_TSQUERY PLAINTO_TSQUERY WEBSEARCH_TO_TSQUERY TS_RANK GEN_RANDOM_UUID
            NEXTVAL CURRVAL SETVAL VERSION CURRENT_DATABASE CURRENT_SCHEMA CURRENT_SETTING TO_REGCLASS FORMAT_TYPE
            PG_TYPEOF PG_BACKEND_PID PG_SIZE_PRETTY PG_RELATION_SIZE PG_TOTAL_RELATION_SIZE PG_TABLE_SIZE
            PG_INDEXES_SIZE PG_DATABASE_SIZE""");
    private static final Set<String> TAKE_A_TABLE = Words.of("""
            regclass to_regclass pg_relation_size pg_total_relation_size pg_table_size pg_indexes_size pg_get_viewdef
            pg_get_serial_sequence pg_relation_filepath pg_partition_tree pgstattuple pgstattuple_approx""");
    private static final TableName LARGE_OBJECTS = new TableName("pg_catalog", "pg_largeobject");

    static final BuiltInFunctions BUILT_IN = new BuiltInFunctions(
            GRAMMAR, COMMON, TAKE_A_TABLE, Map.of("lo_get", LARGE_OBJECTS, "loread", LARGE_OBJECTS));

    static final TableFunctionNames GIVE_ROWS = new TableFunctionNames(Words.of("""
            generate_series generate_subscripts regexp_split_to_table string_to_table json_array_elements_text
            jsonb_array_elements_text"""), Words.of("""
            unnest regexp_matches xmltable json_table json_array_elements jsonb_array_elements json_each jsonb_each
            json_each_text jsonb_each_text json_object_keys jsonb_object_keys json_path_query jsonb_path_query
            json_to_record jsonb_to_record json_to_recordset jsonb_to_recordset json_populate_record
            jsonb_populate_record json_populate_recordset jsonb_populate_recordset"""));

    private PostgresFunctionNames() {}
}
