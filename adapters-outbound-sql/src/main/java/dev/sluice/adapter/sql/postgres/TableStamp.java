package dev.sluice.adapter.sql.postgres;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.application.port.out.CatalogReply;
import dev.sluice.domain.name.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * One text that holds all that the facts of ordinary tables are made from. The server makes it in a fraction of the time
 * of those facts, so a read confirms it in their place. It travels in the same reply as they do, so that both are of
 * one moment.
 */
final class TableStamp {
    /** Stands for what a stamp does not cover: a view, a catalog, a table with relatives, a user's function. */
    private static final String NOT_COVERED = "<more>";

    private static final String FILTERED = "<filtered>";

    private static final String ROLE = "stamp";

    /** A type's oid stands for its class. In a database that was made anew, a user's type may have another's oid. */
    private static final String COLUMNS = """
            pg_catalog.array_to_string(ARRAY(
              SELECT pg_catalog.concat_ws(' ', a.attnum, pg_catalog.quote_ident(a.attname), a.atttypid,
                CASE WHEN a.atttypid >= 16384 THEN (SELECT typoutput FROM pg_catalog.pg_type WHERE oid = a.atttypid) END,
                pg_catalog.quote_literal(""" + PostgresFacts.GENERATED + """
            )) FROM pg_catalog.pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0), ',')""";

    private static final String STAMP = """
            pg_catalog.concat(pg_catalog.quote_ident(pg_catalog.current_schema()), pg_catalog.array_to_string(ARRAY(
              SELECT pg_catalog.concat(';', n, ' ', (
                SELECT CASE WHEN c.relkind = 'r' AND c.oid >= 16384 AND NOT c.relhassubclass
                    AND NOT EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = c.oid OFFSET 0)
                  THEN pg_catalog.concat(c.relnamespace::regnamespace, '.', pg_catalog.quote_ident(c.relname), ' ',
            """ + "CASE WHEN pg_catalog.row_security_active(c.oid) THEN '" + FILTERED
            + "' END, " + COLUMNS + ") ELSE '" + NOT_COVERED + """
            ' END FROM pg_catalog.pg_class c WHERE c.oid = id)) FROM named), '')%s)""";

    /** The engine's own functions change only with its version. */
    private static final String FUNCTIONS =
            """
            , ';', CASE WHEN EXISTS (SELECT FROM (VALUES %s) AS called (n, name) WHERE EXISTS (
                SELECT FROM pg_catalog.pg_proc p WHERE p.proname = called.name AND p.oid >= 16384 OFFSET 0))
              THEN '""" + NOT_COVERED + "' ELSE pg_catalog.current_setting('server_version') END";

    private static final String ALONE = "SELECT /* stamp */ ";

    private final Sql named;
    private final Sql stamp;

    /** @param called the rows of the functions among the names */
    TableStamp(Sql named, Optional<Sql> called) {
        this.named = named;
        this.stamp = Sql.fill(
                STAMP, called.map(values -> Sql.fill(FUNCTIONS, values)).orElse(Sql.of("")));
    }

    /** One more row for the query of the facts. */
    Sql asRow() {
        return Sql.fill(" UNION ALL SELECT 0, '" + ROLE + "', NULL, NULL, NULL, NULL, NULL, %s, NULL", stamp);
    }

    static boolean isRow(Row row) {
        return row.text(1).equals(ROLE);
    }

    /** The query for the stamp alone, with what it gave among these rows, if it covers them. */
    Optional<CatalogReply> among(List<Row> resolved) {
        Sql alone = Sql.fill(ALONE + "(%s SELECT %s)", named, stamp);
        return resolved.stream()
                .filter(TableStamp::isRow)
                .map(row -> row.text(7))
                .filter(text -> !text.contains(NOT_COVERED))
                .map(text -> new CatalogReply(alone.text(), alone.params(), List.of(List.of(text))))
                .findFirst();
    }

    /** Whether the reply is a stamp of this table, and so of one that row-level security does not filter. */
    static boolean showsUnfiltered(CatalogReply reply, TableName table) {
        return isOne(reply)
                && !textOf(reply).contains(FILTERED)
                && Collections.indexOfSubList(reply.params(), PostgresFacts.paramsOf(table)) % 3 == 0;
    }

    static String textOf(CatalogReply stamp) {
        return Objects.requireNonNull(stamp.rows().getFirst().getFirst());
    }

    static boolean isOne(CatalogReply reply) {
        return reply.query().startsWith(ALONE);
    }
}
