package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.mask.Lookup;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.StoredKeys;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lineage.Provenance.Document;
import dev.sluice.domain.sql.lineage.Provenance.Entry;
import dev.sluice.domain.sql.tree.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Follows values that a key in the same row marks as secret, as in {@code settings (key, value)}. Such a value counts as
 * masked, until a filter fixes its key, a look finds no secret's key, or it reaches the result beside its key.
 */
final class KeyedValues {
    private static final Set<String> SUBTOTALS = Words.of("ROLLUP CUBE GROUPING");

    private final AnalysisContext context;
    private final Tokens tokens;
    private final FixedKeys fixed;

    KeyedValues(AnalysisContext context, Conditions conditions) {
        this.context = context;
        this.tokens = conditions.tokens();
        this.fixed = new FixedKeys(conditions, new KeyTests(conditions, false));
    }

    FixedKeys fixed() {
        return fixed;
    }

    /** A table's columns, each with where it is stored, and its values paired with their key. */
    List<ResultColumn> ofTable(TableName name, List<ResultColumn> given) {
        List<CatalogFacts.Table> found = context.facts().resolve(name);
        if (context.masking().isOff() || found.isEmpty() || found.getFirst().system()) {
            return given;
        }
        CatalogFacts.Table table = found.getFirst();
        List<ResultColumn> columns = new ArrayList<>(given);
        Map<String, Integer> places = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            places.put(columns.get(i).name(), i);
        }
        Map<String, Integer> pairs = new HashMap<>();
        DerivedValues derived = new DerivedValues(context);
        DerivedDocuments derivedDocuments = new DerivedDocuments(context);
        for (Column column : table.columns()) {
            Integer at = places.get(column.name());
            if (at == null || columns.get(at).origin() != null || isOpened(table.name(), column.name())) {
                continue;
            }
            ResultColumn stored = columns.get(at);
            Set<Document> documents = Set.of(new Document(table.name(), derivedDocuments.typed(name, column), null));
            columns.set(
                    at,
                    stored.with(new Provenance(documents, stored.provenance().entry())));
            Set<DerivedValues.Stored> behind = derived.behind(name, column.name());
            Optional<String> keyName =
                    behind.isEmpty() ? Optional.empty() : derived.keyOf(name, table.columns(), column.name());
            // A view's own names prove nothing: its key and its value may come from different rows.
            boolean parted = (keyName.isEmpty() && mayBeSecret(behind)) || derivedDocuments.mayShowSecret(name, column);
            Optional<Integer> keyAt = keyName.or(() -> KeyValueShape.keyOf(table.columns(), column))
                    .map(places::get);
            if (parted || keyAt.isEmpty()) {
                columns.set(at, columns.get(at).withOrigin(parted ? inEveryRow(table.name(), column.name()) : null));
            } else {
                ResultColumn key = columns.get(keyAt.get());
                int pair =
                        pairs.computeIfAbsent(key.name(), _ -> context.looks().newPair());
                KeyLook look = new KeyLook(table.name(), key.name(), KeyLook.Kind.NAMES);
                columns.set(keyAt.get(), key.with(key.provenance().as(new Entry(pair, true, look))));
                columns.set(
                        at,
                        stored.with(new Provenance(documents, new Entry(pair, false, look)))
                                .withOrigin(unlessClear(look, column, key)));
            }
        }
        return columns;
    }

    private boolean mayBeSecret(Set<DerivedValues.Stored> values) {
        boolean secret = false;
        for (DerivedValues.Stored value : values) {
            secret |= !context.looks().found(value.look()).isClear() && !areOpen(value.keys(), value.look());
        }
        return secret;
    }

    /** For a derived column that has no key to be masked by. The advice only stands until the looks are taken. */
    private Origin inEveryRow(TableName view, String column) {
        return new Origin(view, column, false)
                .advising(context.looks().assumesAny() ? "It may hold a secret's value." : null);
    }

    /** Whether there are keys, and none can equal a secret's. Those inside JSON, which have no look here, compare exactly. */
    private boolean areOpen(List<String> keys, @Nullable KeyLook look) {
        Masking masking = context.masking();
        return !keys.isEmpty()
                && keys.stream()
                        .allMatch(key -> KeyValueShape.isSurelyOpen(key, masking)
                                || (look == null
                                        ? !KeyValueShape.namesSecret(key, masking)
                                                && !JsonKeys.leadsToMasked(key, masking)
                                        : context.looks().found(look).rulesOut(key, masking)));
    }

    private boolean isOpened(TableName table, String column) {
        return context.masking().unmasks(List.of(table), column);
    }

    /** The origin of a value whose key is among those that the look is for. */
    @Nullable
    Origin unlessClear(KeyLook look, Column column, ResultColumn keyColumn) {
        StoredKeys found = context.looks().found(look);
        String key = keyColumn.name();
        String reason = keyColumn.origin() == null ? found.reason() : "may hold a secret's key";
        return found.isClear()
                ? null
                : new Origin(look.table(), column.name(), false)
                        .with(new Leeway(column.kind() == Column.Kind.TEXT, Lookup.NONE, false, false))
                        .advising(look.table().name() + "." + look.column() + " " + reason
                                + ". Select the value plainly beside " + key
                                + ", and only secrets show as ***. Or start the"
                                + " filter with " + key + " = '…' or " + key + " IN (…), and use the value freely.");
    }

    /** A source's columns as one FROM clause sees them: its pairs are its own, and its filters may fix their keys. */
    List<ResultColumn> inClause(String alias, List<ResultColumn> columns, List<Expr> filters) {
        List<ResultColumn> seen = new ArrayList<>(columns);
        // A value that comes without its key has none, though another source may bring a key from the same CTE.
        seen.replaceAll(column -> column.provenance().entry() == null
                ? column
                : column.with(column.provenance().as(null)));
        for (ResultColumn key : columns) {
            Entry entry = key.provenance().entry();
            if (entry == null || !entry.isKey()) {
                continue;
            }
            context.work().spend(tokens.size() + columns.size());
            List<String> values = columns.stream()
                    .filter(column -> isValueOf(key, column))
                    .map(ResultColumn::name)
                    .toList();
            boolean merged = mayBeMerged(key.name());
            List<String> keys =
                    isOnly(key, columns) && !merged ? fixed.of(alias, key.name(), values, filters) : List.of();
            boolean linesUp = !merged && !hasSubtotals(tokens);
            int pair = context.looks().newPair();
            for (int i = 0; i < columns.size(); i++) {
                ResultColumn column = columns.get(i);
                boolean isValue = isValueOf(key, column);
                if (isValue || column.equals(key)) {
                    column = column.with(
                            column.provenance().as(linesUp ? new Entry(pair, !isValue, entry.keys()) : null));
                    seen.set(i, isValue && !keys.isEmpty() ? fixedTo(keys, entry, column) : column);
                }
            }
        }
        return seen;
    }

    private static boolean isValueOf(ResultColumn key, ResultColumn column) {
        return column.provenance().isValue() && key.provenance().isKeyOf(column.provenance());
    }

    private static boolean isOnly(ResultColumn key, List<ResultColumn> columns) {
        return columns.stream()
                        .filter(column -> column.name().equalsIgnoreCase(key.name()))
                        .count()
                == 1;
    }

    private ResultColumn fixedTo(List<String> keys, Entry entry, ResultColumn value) {
        Origin origin = value.origin();
        if (origin == null || origin.advice() == null) {
            return value;
        }
        if (areOpen(keys, entry.keys())) {
            context.looks().noteOpened();
            return value.withOrigin(null).with(Documents.under(keys, value.provenance()));
        }
        // Under a secret's key it is masked like any column. With some other keys it is still so only row by row.
        return keys.stream().allMatch(key -> KeyValueShape.namesSecret(key, context.masking()))
                ? value.withOrigin(origin.advising(null))
                : value;
    }

    /** Whether CASE, IF or FILTER gives this value only under ordinary keys, as a query that pivots settings into columns does. */
    boolean isChosenByKey(Expr.Ref column, Scope scope) {
        ResultColumn value = scope.only(column);
        Entry entry = value == null ? null : value.provenance().entry();
        FixedKeys.Choice choice = fixed.choice(column).orElse(null);
        return value != null
                && entry != null
                && !entry.isKey()
                && choice != null
                && scope.keysOf(value).stream()
                        .anyMatch(key ->
                                key.equals(scope.only(new Expr.Ref(column.table(), key.name(), Expr.Use.VALUE, -1)))
                                        && areOpen(choice.texts().apply(key.name()), entry.keys()));
    }

    /** If so, a row may have NULL in place of a key, and keep its value. */
    static boolean hasSubtotals(Tokens tokens) {
        return IntStream.range(0, tokens.size()).anyMatch(at -> tokens.get(at).in(SUBTOTALS));
    }

    /** A column that a join merges may be the other side's. On MySQL that can be 0, which equals every key. */
    private boolean mayBeMerged(String key) {
        int usingEnd = 0;
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            usingEnd = token.is("USING") && tokens.get(at + 1).is("(") ? tokens.after(at + 1) : usingEnd;
            if (token.is("NATURAL")
                    || (at < usingEnd && ResultColumn.key(token.text()).equals(ResultColumn.key(key)))) {
                return true;
            }
        }
        return false;
    }
}
