package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.Derivation.Input;
import dev.sluice.domain.guard.JsonUse.Outcome;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lineage.Provenance.Document;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Follows JSON through views and generated columns, where a definition may part a secret from its key as a query may. */
record DerivedDocuments(AnalysisContext context) {
    /** The column, as JSON if it passes on what is likely to be that. Its own name and type may no longer say so. */
    Column typed(TableName name, Column column) {
        boolean json = (column.kind() == Column.Kind.TEXT || column.kind() == Column.Kind.OTHER)
                && anyBehind(
                        name,
                        column,
                        input -> input.use().outcome() == Outcome.CARRIED
                                && input.use().under() == null,
                        (_, document) -> Documents.isLikely(document.column()));
        return json ? new Column(column.name(), Column.Kind.JSON) : column;
    }

    /** Whether the column is made by taking apart JSON that holds a secret's key, or that is yet to be looked at. */
    boolean mayShowSecret(TableName name, Column column) {
        return anyBehind(name, column, _ -> true, (input, stored) -> {
            if (input.use().outcome() == Outcome.UNPACKED) {
                return !context.looks()
                        .found(Documents.look(stored, KeyLook.Kind.INNER_NAMES))
                        .isClear();
            }
            Document document = new Document(
                    stored.table(),
                    typed(Objects.requireNonNull(input.table()), stored.column()),
                    input.use().under());
            KeyLook look = Documents.look(document, KeyLook.Kind.SAMPLE);
            return Documents.losesKeys(document, input.use())
                    && (context.looks().found(look).hasSecretUnder(document.under())
                            || !context.looks().wasTaken(look));
        });
    }

    private boolean anyBehind(
            TableName name, Column column, Predicate<Input> followed, BiPredicate<Input, Document> test) {
        if (context.facts().derivation(name).inputsOf(column.name()).isEmpty()) {
            return false;
        }
        DerivedValues derived = new DerivedValues(context);
        Deque<Input> open = new ArrayDeque<>(derived.inputsOf(name, column.name()));
        Set<Input> seen = new HashSet<>(open);
        boolean found = false;
        while (!open.isEmpty()) {
            Input input = open.remove();
            TableName source = input.table();
            if (source != null && followed.test(input) && !derived.isOpened(source, input.column())) {
                for (Document document : documents(source, input.column())) {
                    found |= test.test(input, document);
                }
                derived.inputsOf(source, input.column()).stream()
                        .filter(seen::add)
                        .forEach(open::add);
            }
        }
        return found;
    }

    private List<Document> documents(TableName name, String column) {
        return context.facts().resolve(name).stream()
                .filter(table -> !table.system())
                .flatMap(table -> table.columns().stream()
                        .filter(stored -> stored.name().equals(column))
                        .map(stored -> new Document(table.name(), stored, null)))
                .toList();
    }
}
