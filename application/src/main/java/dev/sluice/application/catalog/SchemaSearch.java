package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog.ColumnMatch;
import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answer to {@code search}: tables, then routines and types, then columns, whose name or comment matches. */
final class SchemaSearch {
    private static final int MAX_TERMS = 20;
    private static final Value LAYOUT = Value.texts(List.of("table", "column", "type", "comment"));

    private final VisibleCatalog visible;
    private final SchemaPage page;
    private final List<String> terms;
    private final List<Glob> patterns;

    SchemaSearch(VisibleCatalog visible, SchemaPage page, String search) {
        this.visible = visible;
        this.page = page;
        this.terms = Stream.of(search.split(","))
                .map(String::strip)
                .filter(term -> !term.isEmpty())
                .toList();
        if (visible.holdsKeys()) {
            throw Code.BAD_ARGUMENT.refusal(visible.connection().engine().title() + " has no tables to search. "
                    + visible.unfiltered().howToFindKeys());
        }
        if (terms.isEmpty()
                || terms.size() > MAX_TERMS
                || terms.stream().anyMatch(term -> term.length() > NameHints.LONGEST_NAME)) {
            throw Code.BAD_ARGUMENT.refusal(
                    "search takes 1 to " + MAX_TERMS + " comma-separated substrings or patterns with *, each of up to "
                            + NameHints.LONGEST_NAME + " characters.");
        }
        this.patterns = terms.stream()
                .map(term -> new Glob(term.contains("*") ? term : "*" + term + "*"))
                .toList();
    }

    /** Searches the targets, or for null everything. */
    void answer(@Nullable List<CatalogFacts.Table> targets) {
        Map<TableName, TableSummary> searched = new HashMap<>();
        for (TableSummary table : visible.filter(visible.unfiltered().tablesWithoutEstimates())) {
            if (targets == null
                    || targets.stream().anyMatch(target -> TargetResolver.fits(target.name(), table.name()))) {
                searched.put(table.name(), table);
            }
        }
        List<TableSummary> tables = matching(searched.values());
        List<TableSummary> objects = targets == null ? matching(visible.objectNames()) : List.of();
        List<ColumnMatch> columns = visible.unfiltered().columnsMatching(patterns).stream()
                .filter(match -> searched.containsKey(match.table()) && matches(match.column(), match.comment()))
                .sorted(Comparator.comparing((ColumnMatch match) -> !isTerm(match.column()))
                        .thenComparing(ColumnMatch::table, visible.order())
                        .thenComparing(ColumnMatch::column))
                .toList();
        page.put(new Fields()
                .put("table_count", tables.size())
                .put("column_count", columns.size())
                .put("layout", LAYOUT)
                .build());
        if (visible.unfiltered().samplesColumns()) {
            page.note(
                    "Fields come from a sample of each collection, and none of views. To look for a rare one, count with $exists.");
        }
        page.list(
                "matches",
                Stream.concat(
                        Stream.concat(tables.stream(), objects.stream()).map(this::row),
                        columns.stream().map(this::row)));
    }

    private List<TableSummary> matching(Collection<TableSummary> named) {
        return named.stream()
                .filter(it -> matches(it.name().name(), it.comment()) || matchesQualified(it.name()))
                .sorted(Comparator.comparing(
                                (TableSummary it) -> !isTerm(it.name().name()))
                        .thenComparing(TableSummary::name, visible.order())
                        .thenComparing(TableSummary::kind))
                .toList();
    }

    private boolean matches(String name, @Nullable String comment) {
        return Glob.anyMatches(patterns, name) || (comment != null && Glob.anyMatches(patterns, comment));
    }

    private boolean matchesQualified(TableName table) {
        return patterns.stream()
                .anyMatch(pattern -> pattern.pattern().contains(".") && pattern.matches(table.toString()));
    }

    private boolean isTerm(String name) {
        return terms.stream().anyMatch(name::equalsIgnoreCase);
    }

    private Value row(TableSummary table) {
        return SchemaPage.row(
                Value.of(visible.label(table.name())), Value.NULL, Value.of(table.kind()), page.cell(table.comment()));
    }

    private Value row(ColumnMatch match) {
        boolean masked =
                visible.connection().masking().masks(match.table(), new Column(match.column(), Column.Kind.OTHER));
        String type = masked ? DefinitionRedactor.withoutMembers(match.type()) : match.type();
        return SchemaPage.row(
                Value.of(visible.label(match.table())),
                Value.of(match.column()),
                page.cell(type),
                page.cell(match.comment()));
    }
}
