package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.session.ImageForms;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.postgres.PostgresDialect;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every type's own text reads back as the same value, given full float digits and ISO dates, which are pinned. */
final class PostgresImageForms implements ImageForms {
    @Override
    public String cell(TableShape table, String column, String quoted) {
        return quoted;
    }

    @Override
    public SqlText value(TableShape table, String column, String cell) {
        return new SqlBuilder()
                .text("CAST(")
                .value(Value.of(cell))
                .text(" AS " + table.typeOf(column) + ")")
                .build();
    }

    @Override
    public String size(String quoted) {
        return "pg_catalog.octet_length(" + quoted + "::text)::bigint";
    }

    /** A SQL_ASCII database holds any bytes, and one that is not UTF-8 arrives as U+FFFD. */
    @Override
    public Optional<String> flawIn(String cell, Inquiry inquiry) {
        boolean exact = cell.indexOf('\uFFFD') < 0
                || inquiry.rows(SqlText.of(
                                "SELECT 1 WHERE pg_catalog.current_setting('server_encoding') = 'SQL_ASCII'"))
                        .isEmpty();
        return exact ? Optional.empty() : Optional.of("text that is not UTF-8");
    }

    @Override
    public boolean returnsKeys() {
        return true;
    }

    /** An overwritten row was locked first, which xmax records. A partitioned table returns no system column. */
    @Override
    public Optional<String> wasAdded(TableShape table) {
        return table.sharesRows() ? Optional.empty() : Optional.of("xmax = 0");
    }

    @Override
    public String insert(String table, String columns) {
        return "INSERT INTO " + table + " (" + columns + ") OVERRIDING SYSTEM VALUE VALUES ";
    }

    @Override
    public List<String> setUp(Stream<Cell> cells, Inquiry inquiry) {
        return List.of("SET CONSTRAINTS ALL DEFERRED");
    }

    /** Locking a row takes UPDATE, on any one column. */
    @Override
    public List<String> lacking(TableName table, Set<String> changes, Inquiry inquiry) {
        return inquiry.rows(SqlText.of("""
                SELECT privilege, privilege = 'UPDATE' AND NOT pg_catalog.has_any_column_privilege(name, 'UPDATE')
                FROM CAST(? AS text) name, unnest('{INSERT,UPDATE,DELETE}'::text[]) privilege
                WHERE NOT pg_catalog.has_table_privilege(name, privilege)""", PostgresDialect.POSTGRESQL.quote(table))).stream()
                .filter(row -> row.flag(1) || changes.contains(row.text(0)))
                .map(row -> row.text(0))
                .toList();
    }
}
