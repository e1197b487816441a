package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lineage.Provenance.Document;
import dev.sluice.domain.sql.lineage.Provenance.Entry;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The functions that turn an object into rows of key and value, such as {@code jsonb_each_text}. */
record EntryFunctions(AnalysisContext context, KeyedValues keyedValues) {
    static final Set<String> NAMES =
            Words.of("json_each jsonb_each json_each_text jsonb_each_text json_tree jsonb_tree each");

    private static final List<String> PAIR = List.of("key", "value");
    private static final List<String> ELEMENT =
            List.of("key", "value", "type", "atom", "id", "parent", "fullkey", "path");

    /** The columns of a call in FROM, given the documents that it takes. */
    List<ResultColumn> columns(String function, Set<Document> documents) {
        // In a tree, a leaf with an ordinary key may lie inside a secret, which only its whole path shows.
        String key = function.endsWith("_tree") ? "fullkey" : "key";
        boolean declared = context.has(Quirk.DECLARED_FUNCTION_COLUMNS);
        int pair = context.looks().newPair();
        List<ResultColumn> columns = new ArrayList<>();
        for (String name : declared ? PAIR : ELEMENT) {
            ResultColumn column = new ResultColumn(name, null, ResultColumn.Kind.STORED, true);
            if (name.equals(key)) {
                column = column.with(Provenance.NONE.as(new Entry(pair, true, null)));
            } else if (name.equals("value") || name.equals("atom")) {
                column = column.with(new Provenance(documents, new Entry(pair, false, null)));
                for (Document document : documents) {
                    String stored = document.column().name();
                    KeyLook look = new KeyLook(document.table(), stored, KeyLook.Kind.INNER_NAMES);
                    column = column.withOrigin(context.either(
                            column.origin(),
                            keyedValues.unlessClear(look, document.column(), ResultColumn.clear(key))));
                }
            }
            columns.add(column);
        }
        if (declared) {
            // WITH ORDINALITY adds one.
            columns.add(ResultColumn.UNKNOWN);
        }
        return columns;
    }
}
