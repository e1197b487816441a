package dev.sluice.domain.sql;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.mask.KeyMask;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Batch;
import dev.sluice.domain.sql.lineage.MaskAnalysis;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;

/** Masks a write's sample as {@code SELECT *} from its table would be masked. */
record RowSampling(TableName table, Dialect dialect) implements Operation {
    private static final Column ROW_ID = new Column("_rowid_", Column.Kind.NUMBER);

    @Override
    public RequiredAccess needs() {
        return RequiredAccess.toRead(Set.of(table));
    }

    @Override
    public Set<TableName> factsWanted(Masking masking) {
        return Set.of(table);
    }

    @Override
    public MaskPlan maskPlan(Masking masking, CatalogFacts facts) {
        List<Column> columns = facts.resolve(table).stream()
                .findFirst()
                .orElseThrow(() -> Code.MASKED_COLUMN.refusal("The columns of " + table + " are not known."))
                .columns();
        MaskPlan plan = planOf("*", masking, facts);
        Set<Integer> masked = plan.maskedColumns(columns);
        Set<String> open = new HashSet<>();
        for (int i = 0; i < columns.size(); i++) {
            if (!masked.contains(i)) {
                open.add(columns.get(i).name());
            }
        }
        // It names a row of a table that has no key, and is not among the columns.
        if (dialect.has(Quirk.ROW_IDS)
                && columns.stream().noneMatch(column -> column.name().equalsIgnoreCase(ROW_ID.name()))
                && planOf(ROW_ID.name(), masking, facts)
                        .maskedColumns(List.of(ROW_ID))
                        .isEmpty()) {
            open.add(ROW_ID.name());
        }
        return new MaskPlan() {
            // The row as it was. As it will be, it has only the columns that change, and so may lack its key.
            private Value.Obj before = Trees.EMPTY;

            @Override
            public Value apply(String key, Value value, Consumer<String> report) {
                Value.Obj row = (Value.Obj) value;
                Set<String> secret = new HashSet<>();
                for (Value.Obj keys : List.of(row, key.equals("before") ? row : before)) {
                    List<Value> cells = columns.stream()
                            .map(column -> Objects.requireNonNullElse(keys.get(column.name()), Value.NULL))
                            .toList();
                    var _ = plan.acrossRow(cells, secret::add);
                }
                before = key.equals("before") ? row : Trees.EMPTY;
                return row.map(cell -> {
                    if (open.contains(cell.name()) && !secret.contains(cell.name())) {
                        return cell.value();
                    }
                    report.accept(cell.name());
                    return KeyMask.hide(cell.value());
                });
            }

            @Override
            public Collection<TableName> sources() {
                return List.of(table);
            }

            @Override
            public boolean takesRows() {
                return true;
            }
        };
    }

    private MaskPlan planOf(String selected, Masking masking, CatalogFacts facts) {
        MaskAnalysis analysis = new MaskAnalysis(dialect, masking, facts);
        String query = "SELECT " + selected + " FROM " + dialect.quote(table);
        analysis.check(Parsed.read(Batch.split(query, dialect).getFirst()), _ -> null);
        return analysis.plan(false);
    }
}
