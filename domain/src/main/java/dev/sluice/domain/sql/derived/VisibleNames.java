package dev.sluice.domain.sql.derived;

import dev.sluice.domain.sql.tree.Expr;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The names that one SELECT of a definition can see. The engine has accepted it, so an inner name hides an outer one. */
final class VisibleNames {
    private record Relation(String alias, List<Traced> columns) {}

    private final @Nullable VisibleNames outer;
    private final List<Relation> relations = new ArrayList<>();

    private final List<Relation> unlisted = new ArrayList<>();

    /** MySQL lets a subquery in a select list name an earlier entry of that list. */
    private final List<Traced> selected = new ArrayList<>();

    VisibleNames(@Nullable VisibleNames outer) {
        this.outer = outer;
    }

    void add(String alias, List<Traced> columns) {
        relations.add(new Relation(alias, columns));
    }

    void addUnlisted(String alias, Traced columns) {
        unlisted.add(new Relation(alias, List.of(columns)));
    }

    void addSelected(Traced column) {
        selected.add(column);
    }

    /** The columns of {@code table.*}. */
    List<Traced> star(String table) {
        List<Traced> columns = columnsOf(table, relations);
        return columns.isEmpty() && outer != null ? outer.star(table) : columns;
    }

    /** What a reference can mean: nothing for a keyword, and every column for a whole row. */
    List<Traced> meantBy(Expr.Ref ref) {
        String table = ref.table();
        String name = ref.name();
        if (name == null) {
            return table == null ? List.of() : star(table);
        }
        List<Traced> meant = new ArrayList<>();
        for (VisibleNames level = this; level != null; level = level.outer) {
            List<Traced> columns = columnsOf(table, level.relations);
            List<Traced> known = named(columns, name);
            if (!known.isEmpty()) {
                meant.addAll(known);
                return meant;
            }
            columns.stream().filter(column -> column.name() == null).forEach(any -> meant.add(any.as(name)));
            columnsOf(table, level.unlisted).forEach(any -> meant.add(any.as(name)));
            meant.addAll(table == null ? named(level.selected, name) : List.of());
        }
        meant.addAll(table == null ? star(name) : List.of());
        return meant;
    }

    private static List<Traced> columnsOf(@Nullable String table, List<Relation> relations) {
        return relations.stream()
                .filter(relation -> table == null || relation.alias().equalsIgnoreCase(table))
                .flatMap(relation -> relation.columns().stream())
                .toList();
    }

    /** SQLite calls the second of two columns {@code id:1}, so that name finds them both. */
    static List<Traced> named(List<Traced> columns, String name) {
        String bare = name.contains(":") ? name.replaceFirst(":[0-9]+$", "") : name;
        return columns.stream()
                .filter(column -> name.equalsIgnoreCase(column.name()) || bare.equalsIgnoreCase(column.name()))
                .toList();
    }
}
