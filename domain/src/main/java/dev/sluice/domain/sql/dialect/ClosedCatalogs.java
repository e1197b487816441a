package dev.sluice.domain.sql.dialect;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Glob;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Catalog columns that hold samples of rows, password hashes or other sessions' SQL, under harmless names. */
public final class ClosedCatalogs {
    public enum Content {
        VALUES,
        /** It can be shown once its literals are replaced. */
        QUERY_TEXT
    }

    /** Which tables a line's first pattern is tried on. */
    public enum Where {
        SYSTEM_TABLES,
        /** For an engine whose extensions put such views in any schema. */
        ALL_TABLES
    }

    private record Entry(Glob table, List<Glob> columns, Content content) {}

    private final List<Entry> entries = new ArrayList<>();
    private final Where where;
    private final List<Glob> functions;
    private final @Nullable ClosedCatalogs ofDefaults;

    /**
     * In both texts, each line is a pattern for tables and then patterns for their columns.
     *
     * @param functions patterns for the functions in FROM that count as a table of their name
     */
    public ClosedCatalogs(Where where, List<String> functions, String values, String queryTexts) {
        this(where, functions, values, queryTexts, null);
    }

    /** The same, with the catalogs that show the defaults of columns. */
    public ClosedCatalogs(
            Where where,
            List<String> functions,
            String values,
            String queryTexts,
            @Nullable ClosedCatalogs ofDefaults) {
        this.ofDefaults = ofDefaults;
        this.where = where;
        this.functions = Glob.all(functions);
        values.lines().forEach(line -> add(line, Content.VALUES));
        queryTexts.lines().forEach(line -> add(line, Content.QUERY_TEXT));
    }

    private void add(String line, Content content) {
        List<Glob> words = Glob.all(List.of(line.split(" ", -1)));
        entries.add(new Entry(words.getFirst(), words.subList(1, words.size()), content));
    }

    /** Those that are closed only where a masked column has a constant default. */
    public ClosedCatalogs ofDefaults() {
        return ofDefaults == null ? new ClosedCatalogs(where, List.of(), "", "") : ofDefaults;
    }

    public boolean appliesTo(CatalogFacts.Table table) {
        return table.system() || where == Where.ALL_TABLES;
    }

    public boolean covers(String table) {
        return entries.stream().anyMatch(entry -> entry.table().matches(table));
    }

    public boolean coversFunction(String function) {
        return Glob.anyMatches(functions, function) && covers(function);
    }

    /** Empty for a column that is open. */
    public Optional<Content> content(String table, String column) {
        return entries.stream()
                .filter(entry -> entry.table().matches(table) && Glob.anyMatches(entry.columns(), column))
                .map(Entry::content)
                .findFirst();
    }
}
