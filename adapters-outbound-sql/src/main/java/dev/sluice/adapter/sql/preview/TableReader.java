package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.ChangeCatalog;
import dev.sluice.adapter.sql.session.CollectedRows;
import dev.sluice.adapter.sql.session.Diagnosis;
import dev.sluice.adapter.sql.session.Fault;
import dev.sluice.adapter.sql.session.ForeignKey;
import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;

/** Reads tables' shapes, and their rows by the values of some columns. One serves one transaction. */
public final class TableReader {
    /** The most rows that one condition names. SQLite nests an expression 1,000 deep at most. */
    public static final int MOST_NAMED = 500;

    public final ChangeCatalog catalog;
    public final Inquiry inquiry;
    private final Dialect dialect;
    private final Map<TableName, TableShape> shapes = new HashMap<>();
    private final Map<TableName, List<ForeignKey>> references = new HashMap<>();

    public enum Lock {
        NONE,
        /** As an update of other columns than a key does. */
        ROWS,
        /** As a delete does, which also keeps new children from referring to the rows. */
        ROWS_AND_KEYS
    }

    public TableReader(ChangeCatalog catalog, Inquiry inquiry, Dialect dialect) {
        this.catalog = catalog;
        this.inquiry = inquiry;
        this.dialect = dialect;
    }

    /** A statement has run that may have changed a definition. */
    public void forgetShapes() {
        shapes.clear();
        references.clear();
    }

    /** What counts all the rows that the transaction has changed so far, if anything can. */
    public Optional<LongSupplier> transactionCount() {
        return catalog.transactionCount();
    }

    public TableShape shape(TableName name) {
        TableShape shape = shapes.computeIfAbsent(name, catalog::shape);
        shapes.putIfAbsent(shape.name(), shape);
        return shape;
    }

    public List<ForeignKey> referencing(TableShape parent) {
        return references.computeIfAbsent(parent.name(), catalog::referencing);
    }

    public String quoted(String name) {
        return dialect.quote(name);
    }

    public String quoted(TableName table) {
        return dialect.quote(table);
    }

    /** A new value as the column would hold it. */
    public static SqlText stored(TableShape table, String column, SqlText value) {
        String form = table.formOf(column);
        if (form == null) {
            return typed(table, column, value);
        }
        int place = form.indexOf('?');
        return new SqlBuilder()
                .text(form.substring(0, place) + "(")
                .part(value)
                .text(")" + form.substring(place + 1))
                .build();
    }

    private static SqlText typed(TableShape table, String column, SqlText value) {
        String type = table.typeOf(column);
        return new SqlBuilder()
                .text(type == null ? "(" : "CAST((")
                .part(value)
                .text(type == null ? ")" : ") AS " + type + ")")
                .build();
    }

    /** Values that were read from these columns, to be compared with them or with columns that refer to them. */
    public static List<SqlText> bound(TableShape table, List<String> columns, List<Value> values) {
        List<SqlText> bound = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            SqlText value = new SqlBuilder().value(values.get(i)).build();
            bound.add(typed(table, columns.get(i), value));
        }
        return bound;
    }

    /** A condition that holds for the rows with these keys, of which there is at least one. */
    SqlText withKeys(String alias, TableShape table, List<List<Value>> keys) {
        return among(columnsOf(alias, table.key()), boundKeys(table, keys));
    }

    /** Finds rows again by their keys. Empty if the account may not read them. */
    Optional<List<List<Value>>> findAgain(TableShape table, List<List<Value>> keys, List<String> wanted, Lock lock) {
        SqlText select =
                new SqlBuilder().text(select(wanted) + quoted(table.name())).build();
        return find(select, columnsOf(table.name().name(), table.key()), boundKeys(table, keys), keys.size(), lock);
    }

    /**
     * Values to look for as a unique index or a foreign key would.
     *
     * @param with what the tuples' expressions need before them
     * @param collations one for each column; empty where the column's own will do
     */
    public record Sought(SqlText with, List<String> columns, List<String> collations, List<List<SqlText>> tuples) {}

    /**
     * The rows whose columns equal one of the tuples. No index or foreign key reaches a table's heirs.
     *
     * @param wanted the columns to give of each row
     * @return at least {@code most} of them if there are so many; empty if the account may not read them
     */
    public Optional<List<List<Value>>> find(
            TableShape table, Sought sought, List<String> wanted, long most, Lock lock) {
        List<String> compared = new ArrayList<>(columnsOf(table.name().name(), sought.columns()));
        for (int i = 0; i < sought.collations().size(); i++) {
            String collation = sought.collations().get(i);
            compared.set(i, compared.get(i) + (collation.isEmpty() ? "" : " COLLATE " + quoted(collation)));
        }
        SqlText select = new SqlBuilder()
                .part(sought.with())
                .text(select(wanted) + (table.hasHeirs() ? "ONLY " : "") + quoted(table.name()))
                .build();
        return find(select, compared, sought.tuples(), most, lock);
    }

    /** As {@link #find}, for the rows that refer by a foreign key to these values of its parent. */
    public Optional<List<List<Value>>> findChildren(
            TableShape parent, ForeignKey key, List<List<SqlText>> tuples, List<String> wanted, long most, Lock lock) {
        // SQLite compares a child's values by the parent's collation.
        List<String> collations = parent.uniques().stream()
                .filter(index -> index.isOn(key.referenced()))
                .findFirst()
                .map(index -> index.collationsOf(key.referenced()))
                .orElse(List.of());
        return find(
                shape(key.child()),
                new Sought(new SqlBuilder().build(), key.columns(), collations, tuples),
                wanted,
                most,
                lock);
    }

    /** A row as a sample has it. */
    public static Value object(List<String> names, List<Value> cells) {
        List<Value.Field> fields = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            fields.add(new Value.Field(names.get(i), cells.get(i)));
        }
        return new Value.Obj(fields);
    }

    private Optional<List<List<Value>>> find(
            SqlText select, List<String> compared, List<List<SqlText>> tuples, long most, Lock lock) {
        CollectedRows found = new CollectedRows(most);
        for (int from = 0; from < tuples.size() && found.rows().size() < most; from += MOST_NAMED) {
            SqlBuilder query = new SqlBuilder()
                    .part(select)
                    .text(" WHERE ")
                    .part(among(compared, tuples.subList(from, Math.min(tuples.size(), from + MOST_NAMED))))
                    .text(" LIMIT " + (most - found.rows().size()));
            if (!read(query, lock, found)) {
                return Optional.empty();
            }
        }
        return Optional.of(found.rows());
    }

    private String select(List<String> wanted) {
        String list = wanted.isEmpty() ? "1" : wanted.stream().map(this::quoted).collect(Collectors.joining(", "));
        return "SELECT " + list + " FROM ";
    }

    private List<String> columnsOf(String alias, List<String> columns) {
        return columns.stream()
                .map(column -> quoted(alias) + "." + quoted(column))
                .toList();
    }

    private static List<List<SqlText>> boundKeys(TableShape table, List<List<Value>> keys) {
        return keys.stream().map(key -> bound(table, table.key(), key)).toList();
    }

    /** A condition that holds where the expressions equal one of the tuples, of which there is at least one. */
    public static SqlText among(List<String> compared, List<List<SqlText>> tuples) {
        if (compared.size() == 1) {
            return new SqlBuilder()
                    .text(compared.getFirst() + " IN (")
                    .parts(tuples.stream().map(List::getFirst).toList(), ", ")
                    .text(")")
                    .build();
        }
        SqlBuilder condition = new SqlBuilder();
        String or = "(";
        for (List<SqlText> tuple : tuples) {
            for (int i = 0; i < compared.size(); i++) {
                condition.text((i == 0 ? or : " AND ") + compared.get(i) + " = ");
                condition.part(tuple.get(i));
            }
            or = " OR ";
        }
        return condition.text(")").build();
    }

    /** An account may change rows that it may not lock, as by a cascade. They are then read as they stand. */
    private boolean read(SqlBuilder query, Lock lock, CollectedRows rows) {
        SqlText plain = query.statement();
        if (lock != Lock.NONE) {
            SqlText locking =
                    query.text(catalog.lockClause(lock == Lock.ROWS_AND_KEYS)).statement();
            Optional<Diagnosis> failure = inquiry.attempt(locking, rows);
            if (failure.isEmpty() || failure.get().fault() != Fault.PRIVILEGE) {
                return failure.isEmpty();
            }
        }
        return inquiry.attempt(plain, rows).isEmpty();
    }
}
