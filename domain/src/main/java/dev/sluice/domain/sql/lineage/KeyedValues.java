package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.mask.Lookup;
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
import org.jspecify.annotations.Nullable;

/**
 * Follows values that a key in the same row marks as secret, as in {@code settings (key, value)}. Such a value counts as
 * masked, until a filter fixes its key, a look finds no secret's key, or it reaches the result beside its key.
 */
final class KeyedValues {
    /** These can put NULL in place of a key, and keep its value. */
    private static final Set<String> SUBTOTALS = Words.of("ROLLUP CUBE GROUPING");

    private final AnalysisContext context;
    private final Tokens tokens;
    private final FixedKeys fixed;

    KeyedValues(AnalysisContext context, Conditions conditions) {
        this.context = context;
        this.tokens = conditions.tokens();
        this.fixed = new FixedKeys(conditions);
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
        for (Column column : table.columns()) {
            Integer at = places.get(column.name());
            if (at == null || columns.get(at).origin() != null || isOpened(table.name(), column.name())) {
                continue;
            }
            ResultColumn stored = columns.get(at);
            Set<Document> documents = Set.of(new Document(table.name(), column, null));
            columns.set(
                    at,
                    stored.with(new Provenance(documents, stored.provenance().entry())));
            Optional<Integer> keyAt = derived.keyOf(name, table.columns(), column.name())
                    .or(() -> KeyValueShape.keyOf(table.columns(), column))
                    .map(places::get);
            if (keyAt.isEmpty()) {
                columns.set(
                        at,
                        columns.get(at)
                                .withOrigin(
                                        withoutKey(derived.behind(name, column.name()), table.name(), column.name())));
            } else {
                ResultColumn key = columns.get(keyAt.get());
                int pair =
                        pairs.computeIfAbsent(key.name(), _ -> context.looks().newPair());
                KeyLook look = new KeyLook(table.name(), key.name(), KeyLook.Kind.NAMES);
                columns.set(keyAt.get(), key.with(key.provenance().as(new Entry(pair, true, false))));
                columns.set(
                        at,
                        stored.with(new Provenance(documents, new Entry(pair, false, false)))
                                .withOrigin(unlessClear(look, column, key)));
            }
        }
        return columns;
    }

    /** A view's column that may hold any key's value is masked in every row. The advice only stands until the look. */
    private @Nullable Origin withoutKey(List<DerivedValues.Stored> values, TableName view, String column) {
        Origin origin = null;
        for (DerivedValues.Stored value : values) {
            KeyLook look = new KeyLook(value.table(), value.key(), KeyLook.Kind.NAMES);
            if (!context.looks().found(look).isClear()) {
                String advice = context.looks().wasTaken(look) ? null : "It may hold a secret's value.";
                origin = context.either(origin, new Origin(view, column, false).advising(advice));
            }
        }
        return origin;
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
            List<String> keys = isOnly(key, columns) ? fixed.of(alias, key.name(), values, filters) : List.of();
            boolean linesUp = !mayBeReplaced(key.name());
            int pair = context.looks().newPair();
            for (int i = 0; i < columns.size(); i++) {
                ResultColumn column = columns.get(i);
                boolean isValue = isValueOf(key, column);
                if (isValue || column.equals(key)) {
                    column = column.with(
                            column.provenance().as(linesUp ? new Entry(pair, !isValue, entry.inJson()) : null));
                    seen.set(i, isValue && !keys.isEmpty() ? fixedTo(keys, column) : column);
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

    private ResultColumn fixedTo(List<String> keys, ResultColumn value) {
        Origin origin = value.origin();
        if (origin == null || origin.advice() == null) {
            return value;
        }
        if (keys.stream().allMatch(key -> KeyValueShape.isSurelyOpen(key, context.masking()))) {
            context.looks().noteOpened();
            return value.withOrigin(null).with(Documents.under(keys, value.provenance()));
        }
        // Under a secret's key it is masked like any column. With some other keys it is still so only row by row.
        return keys.stream().allMatch(key -> KeyValueShape.namesSecret(key, context.masking()))
                ? value.withOrigin(origin.advising(null))
                : value;
    }

    /** Whether CASE gives this value only under ordinary keys, as a query that pivots settings into columns does. */
    boolean isChosenByKey(Expr.Ref column, Scope scope) {
        ResultColumn value = scope.only(column);
        if (value == null || !value.provenance().isValue()) {
            return false;
        }
        for (ResultColumn key : scope.keysOf(value)) {
            List<String> keys = fixed.choosing(column, key.name());
            if (!keys.isEmpty()
                    && key.equals(scope.only(new Expr.Ref(column.table(), key.name(), Expr.Use.VALUE, -1)))
                    && keys.stream().allMatch(text -> KeyValueShape.isSurelyOpen(text, context.masking()))) {
                return true;
            }
        }
        return false;
    }

    /** Whether a row could show another key than the stored one. A merged column shows either side's spelling. */
    private boolean mayBeReplaced(String key) {
        int usingEnd = 0;
        for (int at = 0; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            usingEnd = token.is("USING") && tokens.get(at + 1).is("(") ? tokens.after(at + 1) : usingEnd;
            if (token.in(SUBTOTALS)
                    || token.is("NATURAL")
                    || (at < usingEnd && ResultColumn.key(token.text()).equals(ResultColumn.key(key)))) {
                return true;
            }
        }
        return false;
    }

    /** Refuses a result in which a value has no key to be masked by. */
    static void requireKeys(List<ResultColumn> outputs) {
        for (ResultColumn output : outputs) {
            Origin origin = output.origin();
            if (origin != null
                    && origin.advice() != null
                    && !origin.isRow()
                    && outputs.stream().noneMatch(key -> key.provenance().isKeyOf(output.provenance()))) {
                throw origin.refusal("selected without its key");
            }
        }
    }
}
