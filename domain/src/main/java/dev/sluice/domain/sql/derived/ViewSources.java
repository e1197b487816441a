package dev.sluice.domain.sql.derived;

import dev.sluice.domain.guard.Columns;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The tables that a view can pass a write on to: those in its FROM, unless it merges their rows. */
public final class ViewSources {
    /** A table, and those of its columns that the write may set. */
    public record Reached(TableName table, Columns columns) {}

    private ViewSources() {}

    /**
     * Reads a view's query, or its whole CREATE VIEW, whichever the engine keeps.
     *
     * @param names the view's columns, in order. MySQL's definition does not show them.
     * @param written those of them that the write sets
     * @return empty if the guard cannot read it, or the engine has left it blank
     */
    public static Optional<List<Reached>> of(String definition, Dialect dialect, List<String> names, Columns written) {
        return DefiningQuery.ofView(definition, dialect)
                .map(view -> in(view.query(), names, written).toList());
    }

    private static Stream<Reached> in(Query query, List<String> names, Columns written) {
        return query.comparesRows()
                ? Stream.empty()
                : Stream.concat(
                        query.ctes().stream().flatMap(cte -> in(cte.body(), names, underOtherNames(written))),
                        query.terms().stream().flatMap(term -> in(term, names, written)));
    }

    private static Stream<Reached> in(Term term, List<String> names, Columns written) {
        if (term instanceof Term.Select select
                && !select.distinct()
                && select.groups().isEmpty()) {
            return in(select.from(), behind(select.items(), names, written));
        }
        return term instanceof Term.Nested(Query inner) ? in(inner, names, written) : Stream.empty();
    }

    private static Stream<Reached> in(List<Source> sources, Columns written) {
        return sources.stream().flatMap(source -> switch (source) {
            case Source.Table(TableName name, Source.Alias alias) ->
                Stream.of(new Reached(name, alias.columns().isEmpty() ? written : underOtherNames(written)));
            case Source.Group group -> in(group.sources(), written);
            case Source.Derived derived -> in(derived.query(), List.of(), underOtherNames(written));
            case Source.CteUse _, Source.Function _, Source.Condition _, Source.Using _, Source.Natural _ ->
                Stream.empty();
        });
    }

    /** With {@code SELECT id AS number}, to set {@code number} is to set {@code id}. */
    private static Columns behind(List<Item> items, List<String> names, Columns written) {
        if (!(written instanceof Columns.Named) || items.size() != names.size()) {
            return underOtherNames(written);
        }
        Set<String> columns = new HashSet<>();
        for (int i = 0; i < items.size(); i++) {
            if (written.mayInclude(names.get(i))) {
                if (!(items.get(i) instanceof Item.Plain plain)) {
                    return new Columns.Unknown();
                }
                columns.add(Objects.requireNonNull(plain.column().name()));
            }
        }
        return new Columns.Named(columns);
    }

    private static Columns underOtherNames(Columns written) {
        return written instanceof Columns.Named ? new Columns.Unknown() : written;
    }
}
