package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.mask.StoredKeys;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Refuses to take a secret's key from it, after which its value would be shown. */
record KeyChanges(LineageWalker walker, Tokens tokens) {
    private static final Set<String> REPLACE_COLUMN = Words.of("RENAME DROP CHANGE MODIFY ALTER");
    private static final Set<String> BEFORE_COLUMN = Words.of("COLUMN IF EXISTS");

    /** A key may change together with its values, as in an upsert of the whole row, unless the old ones are returned. */
    void check(Term.Change change, List<ResultColumn> columns) {
        boolean returnsOld = !change.rowAliases().isEmpty()
                || IntStream.range(0, tokens.size())
                        .anyMatch(at -> tokens.get(at).is("OLD"));
        for (List<Reach.Assignment> assignments : assignments(change.reach())) {
            checkViews(change.sources(), assignments);
            for (ResultColumn value : columns) {
                Origin origin = value.origin();
                if (origin != null
                        && origin.table() != null
                        && assigns(assignments, keyOf(origin.table(), origin.column()))
                        && (returnsOld || !assigns(assignments, List.of(value.name())))) {
                    throw origin.refusal("given another key");
                }
            }
        }
    }

    /** A view may give a key another name, and need not have its value at all. */
    private void checkViews(List<Source> sources, List<Reach.Assignment> assignments) {
        for (Source source : sources) {
            if (source instanceof Source.Group group) {
                checkViews(group.sources(), assignments);
            } else if (source instanceof Source.Table table
                    && !walker.context.masking().isOff()) {
                walker.context.facts().derivation(table.name()).inputs().keySet().stream()
                        .filter(column -> assigns(assignments, List.of(column)))
                        .forEach(column -> refuseIfKey(table.name(), column));
            }
        }
    }

    private void refuseIfKey(TableName view, String column) {
        for (KeyLook look : new DerivedValues(walker.context).keysCopiedBy(view, column)) {
            StoredKeys found = walker.context.looks().found(look);
            if (!found.isClear()) {
                throw Code.MASKED_COLUMN.refusal(view.name() + "." + column + " copies a column that " + found.reason()
                        + ". Under another key a secret would show, so change the key in the table itself.");
            }
        }
    }

    /** For a change of the table's definition. A new type can cut a key, or compute another. */
    void checkAltered(TableName table) {
        for (ResultColumn value :
                walker.keyedValues.ofTable(table, walker.context.origins().columns(table))) {
            Origin origin = value.origin();
            if (origin != null && origin.advice() != null && replaces(keyOf(table, value.name()))) {
                throw origin.refusal("left without its key column");
            }
        }
    }

    private List<String> keyOf(TableName table, String value) {
        return walker.context.facts().tables().entrySet().stream()
                .flatMap(named -> named.getValue().stream()
                        .filter(found ->
                                named.getKey().equals(table) || found.name().equals(table)))
                .flatMap(found -> found.columns().stream()
                        .filter(column -> column.name().equals(value))
                        .flatMap(column -> KeyValueShape.keyOf(found.columns(), column).stream()))
                .toList();
    }

    private boolean replaces(List<String> key) {
        for (int at = 2; at < tokens.size(); at++) {
            int name = at + 1;
            while (tokens.get(name).in(BEFORE_COLUMN)) {
                name++;
            }
            if (tokens.get(at).in(REPLACE_COLUMN) && isOneOf(key, name)) {
                return true;
            }
        }
        return false;
    }

    private static List<List<Reach.Assignment>> assignments(Reach reach) {
        return switch (reach) {
            case Reach.Filtered filtered -> List.of(filtered.assignments());
            case Reach.Inserting insert ->
                insert.upserts().stream().map(Reach.Upsert::assignments).toList();
            case Reach.Merging merge ->
                merge.branches().stream().map(Reach.Branch::assignments).toList();
        };
    }

    private boolean assigns(List<Reach.Assignment> assignments, List<String> columns) {
        return assignments.stream()
                .map(Reach.Assignment::target)
                .flatMapToInt(target -> IntStream.range(target.from(), target.to()))
                .anyMatch(at -> isOneOf(columns, at));
    }

    private boolean isOneOf(List<String> columns, int at) {
        return columns.stream()
                .map(ResultColumn::key)
                .anyMatch(ResultColumn.key(tokens.get(at).text())::equals);
    }
}
