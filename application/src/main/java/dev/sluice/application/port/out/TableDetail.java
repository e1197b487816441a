package dev.sluice.application.port.out;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One table, collection, index or key, described. No part of it is a stored value.
 *
 * @param foreignKeys those that leave the table and those that point at it
 * @param clauses its checks, triggers and policies
 * @param extras what only some engines have: index size, storage engine, timestamps, TTL, an alias's indices
 * @param definition a view's query
 */
public record TableDetail(
        Catalog.TableSummary summary,
        List<ColumnDetail> columns,
        List<String> primaryKey,
        List<Index> indexes,
        List<ForeignKey> foreignKeys,
        List<Clause> clauses,
        Value.Obj extras,
        @Nullable String definition) {

    /** For documents the column's name is a dotted path, and nullability is not known. */
    public record ColumnDetail(
            Column column,
            String type,
            @Nullable Boolean nullable,
            @Nullable String defaultValue,
            @Nullable String comment) {}

    /** An index. In {@code orders} is what follows each column in its key, such as {@code " DESC"}, or often nothing. */
    public record Index(
            String name,
            List<String> columns,
            List<String> orders,
            boolean unique,
            @Nullable String kind,
            @Nullable Long cardinality) {
        public List<String> orderedColumns() {
            return IntStream.range(0, columns.size())
                    .mapToObj(n -> columns.get(n) + orders.get(n))
                    .toList();
        }
    }

    /** A foreign key. Its {@code actions} are what differs from a plain one, such as {@code on delete cascade}. */
    public record ForeignKey(
            TableName from,
            List<String> fromColumns,
            TableName to,
            List<String> toColumns,
            @Nullable String actions) {
        public Stream<TableName> ends() {
            return Stream.of(from, to);
        }
    }

    /**
     * Something that the server enforces or runs for a table.
     *
     * @param name empty if it has none
     * @param definition SQL as text, or a document engine's own tree
     * @param program whether it holds statements or arguments, whose literals could be anything, such as a webhook's key
     */
    public record Clause(Kind kind, String name, Value definition, boolean program) {
        public enum Kind {
            CHECK("checks"),
            TRIGGER("triggers"),
            POLICY("policies"),
            /** The fine print of a field or index, which only {@link WholeSchema#tables} gives. */
            OPTIONS("options");

            private final String plural;

            Kind(String plural) {
                this.plural = plural;
            }

            public String label() {
                return name().toLowerCase(Locale.ROOT);
            }

            public String plural() {
                return plural;
            }
        }
    }

    public TableName name() {
        return summary.name();
    }

    public TableDetail withExtras(Value.Obj others) {
        return new TableDetail(summary, columns, primaryKey, indexes, foreignKeys, clauses, others, definition);
    }
}
