package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns that one SELECT's DISTINCT or GROUP BY compares to no effect. In {@code SELECT DISTINCT id, password},
 * rows with equal ids are the same row, so the password decides nothing. It must not decide the rows' order either.
 */
final class KeyedRows {
    /** Stands for anything but a column of a table in this SELECT's own FROM. */
    private static final Cell OTHER = new Cell(null, "");

    private final AnalysisContext context;
    private final Term.Select select;
    private final List<ResultColumn> outputs;
    private final List<Source.Table> tables = new ArrayList<>();
    private final Map<TableName, List<ResultColumn>> columns = new HashMap<>();
    private final List<Cell> selected;
    private final List<Cell> ordered;

    private record Cell(Source.@Nullable Table table, String column) {}

    KeyedRows(AnalysisContext context, Term.Select select, List<ResultColumn> outputs, List<Query.Key> order) {
        this.context = context;
        this.select = select;
        this.outputs = outputs;
        for (Source source : select.from()) {
            if (source instanceof Source.Table table && table.alias().columns().isEmpty()) {
                tables.add(table);
            }
        }
        List<Cell> cells = select.items().stream().flatMap(this::cells).toList();
        boolean aligned = cells.size() == outputs.size() && ResultColumn.placedCount(outputs) == cells.size();
        this.selected = aligned ? cells : Collections.nCopies(outputs.size(), OTHER);
        this.ordered = order.stream().map(this::cell).toList();
    }

    /** The outputs that DISTINCT may tell rows apart by, or order them by. */
    List<ResultColumn> decidingOutputs() {
        return deciding(selected, outputs, true);
    }

    /**
     * The same of GROUP BY and DISTINCT ON.
     *
     * @param windows whether a window could number the groups as they come, before ORDER BY
     */
    List<Query.Key> decidingGroups(boolean windows) {
        List<Query.Key> keys = select.groups();
        // ROLLUP(id) leaves the key out of some groups.
        boolean plain = keys.stream().allMatch(key -> key.form() == Query.Key.Form.BARE);
        return plain ? deciding(keys.stream().map(this::cell).toList(), keys, !windows) : keys;
    }

    private <T> List<T> deciding(List<Cell> cells, List<T> compared, boolean orderIsLast) {
        context.work().spend(cells.size() * cells.size() / 10);
        boolean settled = orderIsLast && cells.stream().allMatch(this::isSettledByOrder);
        boolean leftToRight = context.has(Quirk.GROUPS_WITHOUT_HASHING);
        return IntStream.range(0, cells.size())
                .filter(at -> !isKeyed(cells.get(at), settled ? cells : cells.subList(0, leftToRight ? at : 0)))
                .mapToObj(compared::get)
                .toList();
    }

    private boolean isSettledByOrder(Cell cell) {
        return cell.table() != null && (ordered.contains(cell) || isKeyed(cell, ordered));
    }

    /** Whether these hold a whole key of the cell's table, of which the cell is no part. */
    private boolean isKeyed(Cell cell, List<Cell> among) {
        Source.Table source = cell.table();
        if (source == null || context.history().changedAnyTable()) {
            return false;
        }
        return context.facts().resolve(source.name()).stream()
                .limit(1)
                .map(CatalogFacts.Table::name)
                .flatMap(table -> context.facts().keysOf(table).stream())
                .anyMatch(key -> key.stream()
                        .allMatch(column -> among.contains(new Cell(source, column))
                                && columns(source).stream()
                                        .anyMatch(each -> each.name().equals(column) && each.origin() == null)));
    }

    private Stream<Cell> cells(Item item) {
        return switch (item) {
            case Item.Star(String table) ->
                named(table).stream()
                        .flatMap(source -> columns(source).stream().map(column -> new Cell(source, column.name())));
            case Item.Plain plain -> Stream.of(only(stored(plain.column())));
            default -> Stream.of(OTHER);
        };
    }

    /** Engines differ on whether a bare name means an output or a table's column first, so both must agree. */
    private Cell cell(Query.Key key) {
        if (key.form() == Query.Key.Form.EXPRESSION) {
            return OTHER;
        }
        if (key.expr().columns().isEmpty()) {
            int position = key.positions().isEmpty() ? 0 : key.positions().getFirst();
            return position > 0 && position <= selected.size() ? selected.get(position - 1) : OTHER;
        }
        Expr.Ref name = key.expr().columns().getFirst();
        if (name.table() != null) {
            return only(stored(name));
        }
        String folded = ResultColumn.key(Objects.requireNonNullElse(name.name(), ""));
        Stream<Cell> shown = IntStream.range(0, outputs.size())
                .filter(at -> outputs.get(at).name().isEmpty()
                        || ResultColumn.key(outputs.get(at).name()).equals(folded))
                .mapToObj(selected::get);
        return named(null).isEmpty() ? OTHER : only(Stream.concat(shown, stored(name)));
    }

    private Stream<Cell> stored(Expr.Ref ref) {
        return named(ref.table()).stream()
                .flatMap(source -> columns(source).stream()
                        .filter(column -> column.isCalled(ref.name(), context))
                        .map(column -> new Cell(source, column.name())));
    }

    /** The table of this name. With no name, all of them, unless FROM has anything else or merges columns. */
    private List<Source.Table> named(@Nullable String name) {
        if (name != null) {
            List<Source.Table> found = tables.stream()
                    .filter(table -> table.alias().name().equals(name))
                    .toList();
            return found.size() == 1 ? found : List.of();
        }
        return select.from().stream().allMatch(source -> source instanceof Source.Condition || tables.contains(source))
                ? tables
                : List.of();
    }

    private List<ResultColumn> columns(Source.Table source) {
        return columns.computeIfAbsent(source.name(), context.origins()::columns);
    }

    private static Cell only(Stream<Cell> meanings) {
        List<Cell> distinct = meanings.distinct().toList();
        return distinct.size() == 1 ? distinct.getFirst() : OTHER;
    }
}
