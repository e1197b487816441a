package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.tree.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that an expression can see. An inner name never hides an outer one, so no rule of visibility matters. */
final class Scope {
    private static final Set<String> ROW_IDS = Set.of("rowid", "_rowid_", "_rowid", "oid");
    /** PostgreSQL reads {@code c.f} as {@code f(c)} where c has no such column. These built-in functions take a row. */
    static final Set<String> ROW_FUNCTIONS = Words.of("""
            row_to_json to_json to_jsonb json_agg jsonb_agg json_agg_strict jsonb_agg_strict array_agg any_value min max
            concat quote_literal quote_nullable record_out record_send hash_record json_build_array jsonb_build_array
            json_build_object jsonb_build_object pg_column_size pg_column_compression hstore""");

    private record Relation(String key, List<ResultColumn> columns) {}

    private final AnalysisContext context;
    private final @Nullable Scope outer;
    private final List<Relation> relations = new ArrayList<>();
    private final List<ResultColumn> aliases = new ArrayList<>();

    private final Consumer<Expr.Ref> onLookup;

    /** A column is compared with every name that is looked up, and folding its own each time would be most of that work. */
    private final Map<String, String> keys;

    Scope(AnalysisContext context, @Nullable Scope outer) {
        this(context, outer, _ -> {});
    }

    /** The listener is told of each name that is looked up through here. */
    Scope(AnalysisContext context, @Nullable Scope outer, Consumer<Expr.Ref> onLookup) {
        this.context = context;
        this.outer = outer;
        this.onLookup = onLookup;
        this.keys = outer == null ? new HashMap<>() : outer.keys;
    }

    void add(String name, List<ResultColumn> columns) {
        relations.add(new Relation(ResultColumn.key(name), columns));
    }

    void addAlias(ResultColumn output) {
        if (output.origin() != null
                || !output.provenance().documents().isEmpty()
                || context.masking().mayMaskInAnyCase(output.name())) {
            aliases.add(output);
        }
    }

    boolean isNested() {
        return outer != null && !outer.relations.isEmpty();
    }

    /** The columns of {@code table.*}. */
    List<ResultColumn> star(String table) {
        List<Relation> named = relations(table);
        return named.size() == 1
                ? named.getFirst().columns()
                : named.stream()
                        .flatMap(relation -> relation.columns().stream())
                        .map(ResultColumn::unplaced)
                        .toList();
    }

    /** The masked column that a reference may mean. A whole row that holds one is refused. */
    @Nullable
    Origin resolve(Expr.Ref ref, boolean orByName) {
        String table = ref.table();
        String name = ref.name();
        List<Relation> named = table == null ? List.of() : relations(table);
        if (name == null) {
            useWholeRows(named, "");
            return null;
        }
        if (context.has(Quirk.ROW_VALUES) && (table == null || ROW_FUNCTIONS.contains(name))) {
            useWholeRows(table == null ? relations(name) : named, name);
        }
        Lookup lookup = new Lookup(name);
        for (Scope scope = this; scope != null; scope = scope.outer) {
            scope.onLookup.accept(ref);
            if (named.isEmpty()) {
                lookup.inOneClause(scope.relations);
                lookup.among(scope.aliases);
            }
        }
        named.forEach(relation -> lookup.inOneClause(List.of(relation)));
        Origin origin = lookup.result(orByName);
        return context.knowsRows()
                        && table != null
                        && (named.isEmpty() || !named.stream().allMatch(row -> has(row.columns(), name)))
                ? context.either(origin, RowValues.resultOf(name, context))
                : origin;
    }

    /**
     * Whether the name is sure to mean a pseudonymized column. For a mask it is enough that it may, but a pseudonym that
     * is given to any other value could be that of a guess.
     */
    boolean meansOnlyPseudonyms(Expr.Ref ref) {
        String table = ref.table();
        String name = ref.name();
        Predicate<Relation> hasIt =
                relation -> relation.columns().stream().anyMatch(column -> column.isCalled(name, context));
        List<Relation> meant = table == null ? all() : relations(table);
        boolean found = table == null
                ? relations.stream().anyMatch(hasIt)
                : !meant.isEmpty() && meant.stream().allMatch(hasIt);
        return found
                && name != null
                && columnsOf(meant).allMatch(column -> column.isPseudonym() || !column.mayBeCalled(name));
    }

    boolean mayHaveColumn(String name) {
        return columnsOf(all())
                .anyMatch(column -> column.mayBeCalled(name)
                        && (column.origin() != null
                                || !column.hasDoubtfulName()
                                || (column.isUnknown() && context.origins().couldNameMasked(name))));
    }

    private List<Relation> all() {
        return outer == null
                ? relations
                : Stream.concat(relations.stream(), outer.all().stream()).toList();
    }

    private Stream<ResultColumn> columnsOf(List<Relation> some) {
        some.forEach(relation -> context.work().spend(relation.columns().size() * 2 + 1));
        return some.stream().flatMap(relation -> relation.columns().stream());
    }

    /** The column of this very clause that a reference means, if there is no doubt. */
    @Nullable
    ResultColumn only(Expr.Ref ref) {
        String table = ref.table();
        List<Relation> named = table == null ? relations : relations(table);
        if (table != null && (named.size() != 1 || !relations.contains(named.getFirst()))) {
            return null;
        }
        List<ResultColumn> found = named.stream()
                .flatMap(relation -> relation.columns().stream())
                .filter(column -> !column.isUnknown() && column.name().equalsIgnoreCase(ref.name()))
                .distinct()
                .toList();
        return found.size() == 1
                        && !found.getFirst().hasDoubtfulName()
                        && FixedKeys.isSameName(
                                ref.name(), found.getFirst().name(), context.has(Quirk.EXACT_COLUMN_NAMES))
                ? found.getFirst()
                : null;
    }

    List<ResultColumn> keysOf(ResultColumn value) {
        return columnsOf(relations)
                .filter(key -> key.provenance().isKeyOf(value.provenance()))
                .toList();
    }

    /** The stored columns that a reference may mean, or that the row which it names may hold. */
    Set<Provenance.Document> documents(Expr.Ref ref) {
        String table = ref.table() == null ? null : ResultColumn.key(ref.table());
        Set<Provenance.Document> documents = new LinkedHashSet<>();
        for (Scope scope = this; scope != null; scope = scope.outer) {
            for (Relation relation : scope.relations) {
                if (table == null || relation.key().equals(table)) {
                    boolean wholeRow = ref.name() == null
                            || (table == null
                                    && context.has(Quirk.ROW_VALUES)
                                    && relation.key().equals(ref.name()));
                    addDocuments(relation.columns(), wholeRow ? null : ref.name(), documents);
                }
            }
            addDocuments(table == null ? scope.aliases : List.of(), ref.name(), documents);
        }
        return documents;
    }

    private static void addDocuments(List<ResultColumn> columns, @Nullable String name, Set<Provenance.Document> to) {
        for (ResultColumn column : columns) {
            if (name == null || column.name().equalsIgnoreCase(name)) {
                to.addAll(column.provenance().documents());
            }
        }
    }

    static boolean has(List<ResultColumn> columns, String name) {
        return columns.stream()
                .anyMatch(column -> !column.isUnknown() && column.name().equals(name));
    }

    private void useWholeRows(List<Relation> rows, String unlessColumn) {
        for (Relation row : rows) {
            if (unlessColumn.isEmpty() || !has(row.columns(), unlessColumn)) {
                context.refuseMasked(row.columns(), "part of a whole-row value");
            }
        }
    }

    private List<Relation> relations(String name) {
        String key = ResultColumn.key(name);
        List<Relation> named = new ArrayList<>();
        for (Scope scope = this; scope != null; scope = scope.outer) {
            context.work().spend(scope.relations.size() + 1);
            for (Relation relation : scope.relations) {
                if (relation.key().equals(key)) {
                    named.add(relation);
                }
            }
        }
        return named;
    }

    private final class Lookup {
        private final String name;
        private final String key;
        private final boolean suspect;
        private final boolean rowId;
        private @Nullable Origin origin;
        private @Nullable Origin maskedKey;
        private boolean known;
        private boolean amongUnknown;

        Lookup(String name) {
            this.name = name;
            this.key = ResultColumn.key(name);
            this.suspect = context.origins().couldNameMasked(name);

            this.rowId = ROW_IDS.contains(key) && (context.has(Quirk.ROW_IDS) || key.equals("_rowid"));
        }

        // A name that is both a known and an unknown column of one clause, the engine would call ambiguous.
        void inOneClause(List<Relation> relations) {
            boolean knownBefore = known;
            boolean unknown = false;
            known = false;
            for (Relation relation : relations) {
                among(relation.columns());
                unknown |= suspect && relation.columns().stream().anyMatch(ResultColumn::isUnknown);
            }
            amongUnknown |= unknown && !known;
            known |= knownBefore;
        }

        void among(List<ResultColumn> columns) {
            context.work().spend(columns.size() + 1);
            for (ResultColumn column : columns) {
                if (column.kind() == ResultColumn.Kind.UNKNOWN_AND_CLOSED) {
                    origin = context.either(
                            origin, context.origins().among(column, new Column(name, Column.Kind.OTHER)));
                } else if (column.origin() != null || suspect) {
                    boolean same = keys.computeIfAbsent(column.name(), ResultColumn::key)
                            .equals(key);
                    known |= same;
                    Origin masked = column.origin();
                    maskedKey = rowId && masked != null && context.origins().masksNumberIn(masked.table())
                            ? masked
                            : maskedKey;
                    if (same
                            || column.name().isEmpty()
                            || (column.kind() == ResultColumn.Kind.ODDLY_NAMED
                                    && (!ResultColumn.isPlain(name) || key.startsWith("name_exp")))) {
                        // Under another name it may be a cast, as in t.text, and no longer a row.
                        origin = context.either(origin, same || masked == null ? masked : masked.whole());
                    }
                }
            }
        }

        @Nullable
        Origin result(boolean orByName) {
            // An integer primary key is also the row's id.
            if (maskedKey != null) {
                return maskedKey;
            }
            return origin == null && suspect && (amongUnknown || !known) && orByName
                    ? context.origins().byName(new Column(name, Column.Kind.OTHER))
                    : origin;
        }
    }
}
