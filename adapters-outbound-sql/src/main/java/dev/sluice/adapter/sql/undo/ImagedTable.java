package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.preview.TableReader;
import dev.sluice.adapter.sql.session.CollectedRows;
import dev.sluice.adapter.sql.session.ImageForms;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlBuilder;
import dev.sluice.domain.sql.SqlText;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table's rows as images: which columns those have, and the statements that name or write such a row. */
final class ImagedTable {
    final TableShape shape;

    /** The key first. A generated column is among them only if it is indexed, since a foreign key may refer to it. */
    final List<String> columns;

    private final TableReader reader;
    private final ImageForms forms;

    ImagedTable(TableShape shape, TableReader reader, ImageForms forms) {
        this.shape = shape;
        this.reader = reader;
        this.forms = forms;
        this.columns = Stream.concat(
                        shape.key().stream(),
                        shape.columns().stream()
                                .filter(column -> !forms.isGenerated(shape, column) || shape.isIndexed(column)))
                .distinct()
                .toList();
    }

    TableName name() {
        return shape.name();
    }

    String quotedName() {
        return reader.quoted(shape.name());
    }

    String definition() {
        return shape.key()
                + columns.stream()
                        .map(column -> column + " " + shape.definitionOf(column))
                        .toList()
                        .toString();
    }

    boolean hasTriggersOn(Effect.Change change) {
        return shape.triggers().stream().anyMatch(trigger -> trigger.event().equals(change.name()));
    }

    boolean mayHaveTriggers() {
        return !shape.triggers().isEmpty() || reader.catalog.hidesTriggers(name());
    }

    Row keyOf(Row row) {
        return new Row(row.cells().subList(0, shape.key().size()));
    }

    @Nullable
    String cell(Row row, String column) {
        return row.cells().get(columns.indexOf(column));
    }

    Row cells(Row row, List<String> some) {
        List<@Nullable String> cells = new ArrayList<>();
        some.forEach(column -> cells.add(cell(row, column)));
        return new Row(cells);
    }

    /** Those that are not NULL. */
    Stream<ImageForms.Cell> cells(Row row) {
        return columns.stream()
                .flatMap(column ->
                        Stream.ofNullable(cell(row, column)).map(text -> new ImageForms.Cell(shape, column, text)));
    }

    /** The row with other cells in some of its columns. */
    Row with(Row row, List<String> some, Row cells) {
        List<@Nullable String> changed = new ArrayList<>(row.cells());
        for (int i = 0; i < some.size(); i++) {
            changed.set(columns.indexOf(some.get(i)), cells.cells().get(i));
        }
        return new Row(changed);
    }

    List<String> differences(Row one, Row other) {
        return IntStream.range(0, columns.size())
                .filter(place ->
                        !Objects.equals(one.cells().get(place), other.cells().get(place)))
                .mapToObj(columns::get)
                .toList();
    }

    List<String> writable(List<String> some) {
        return some.stream().filter(column -> !forms.isGenerated(shape, column)).toList();
    }

    /** An expression for each of some columns' values in a row. */
    List<SqlText> values(Row row, List<String> some) {
        return some.stream().map(column -> value(row, column)).toList();
    }

    /** The same for the key of each row. */
    List<List<SqlText>> keyValues(Collection<Row> rows) {
        return rows.stream().map(row -> values(row, shape.key())).toList();
    }

    /** The same for keys that a preview has read. */
    List<List<SqlText>> foundKeys(Collection<List<Value>> keys) {
        return keys.stream()
                .map(key -> TableReader.bound(shape, shape.key(), key))
                .toList();
    }

    SqlText withKeys(List<List<SqlText>> keys) {
        return TableReader.among(shape.key().stream().map(reader::quoted).toList(), keys);
    }

    SqlText insert(List<Row> rows) {
        List<String> written = writable(columns);
        String list = written.stream().map(reader::quoted).collect(Collectors.joining(", "));
        return new SqlBuilder()
                .text(forms.insert(quotedName(), list))
                .parts(
                        rows.stream()
                                .map(row -> new SqlBuilder()
                                        .text("(")
                                        .parts(values(row, written), ", ")
                                        .text(")")
                                        .build())
                                .toList(),
                        ", ")
                .statement();
    }

    /** It also sets the columns that the engine would otherwise stamp anew. Empty if the rows are alike. */
    Optional<SqlText> update(Row from, Row to) {
        List<String> differing = writable(differences(from, to));
        if (differing.isEmpty()) {
            return Optional.empty();
        }
        List<SqlText> assignments = writable(columns).stream()
                .filter(column ->
                        differing.contains(column) || shape.computedColumns().contains(column))
                .map(column -> new SqlBuilder()
                        .text(reader.quoted(column) + " = ")
                        .part(value(to, column))
                        .build())
                .toList();
        return Optional.of(new SqlBuilder()
                .text(forms.update(quotedName()))
                .parts(assignments, ", ")
                .text(" WHERE ")
                .part(withKeys(keyValues(List.of(from))))
                .statement());
    }

    SqlText delete(List<Row> rows) {
        return new SqlBuilder()
                .text("DELETE FROM " + quotedName() + " WHERE ")
                .part(withKeys(keyValues(rows)))
                .statement();
    }

    /** An image as a query would give it, which is without SQLite's rowid. */
    @Nullable
    Value shown(Row row) {
        return shown(row, shape.columns().stream().filter(columns::contains).toList());
    }

    /** Some columns of an image as a query would give them, not yet masked; null if the server would not say. */
    @Nullable
    Value shown(Row row, List<String> some) {
        SqlText query = new SqlBuilder()
                .text("SELECT ")
                .parts(values(row, some), ", ")
                .text(reader.catalog.withoutTable())
                .statement();
        CollectedRows result = new CollectedRows(1);
        if (reader.inquiry.attempt(query, result).isPresent()) {
            return null;
        }
        return TableReader.object(some, result.rows().getFirst());
    }

    private SqlText value(Row row, String column) {
        String cell = cell(row, column);
        return cell == null ? new SqlBuilder().text("NULL").build() : forms.value(shape, column, cell);
    }
}
