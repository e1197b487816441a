package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Derivation.Input;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Masks a view's column, or a generated one, that is made from a masked column, through any number of steps. */
record DerivedOrigins(AnalysisContext context) {
    /** The origin is the derived column itself, so that a refusal names no table behind the view. */
    @Nullable
    Origin of(TableName name, CatalogFacts.Table table, Column column) {
        Deque<Input> open = new ArrayDeque<>(inputsOf(name, table, column));
        Set<Input> seen = new HashSet<>(open);
        Origin origin = null;
        boolean copied = true;
        while (!open.isEmpty()) {
            context.work().spend(20);
            Input input = open.remove();
            List<Input> further = new ArrayList<>();
            Origin own = own(input, column, further::add);
            origin = context.either(origin, own);
            copied &= input.unchanged() && (own != null || !further.isEmpty());
            further.stream()
                    .map(next -> input.unchanged() ? next : next.changed())
                    .filter(seen::add)
                    .forEach(open::add);
        }
        if (origin == null) {
            return null;
        }
        // Only a copy of masked columns, with no other mixed in, can be used as they can.
        Origin derived = new Origin(table.name(), column.name(), origin.queryText());
        return copied ? derived.with(origin.leeway().named(Leeway.of(context.masking(), table, column))) : derived;
    }

    /** Whether a view reads a masked column at all, or values with keys. The engine may quote one in an error or a plan, though none is selected. */
    boolean readsMasked(TableName name) {
        return context.facts().behind(name).stream().anyMatch(this::mayHoldMasked);
    }

    private boolean mayHoldMasked(TableName name) {
        List<CatalogFacts.Table> found = context.facts().resolve(name);
        if (found.isEmpty() || !context.facts().derivation(name).understood()) {
            return !context.masking().isOff();
        }
        boolean keyed = !context.masking().isOff()
                && new DerivedValues(context).looksIn(name).findAny().isPresent();
        return keyed
                || found.stream()
                        .anyMatch(table -> table.columns().stream()
                                .anyMatch(column -> context.origins().origin(table, column) != null));
    }

    /** What masks an input itself. The columns that it is made from in turn go to the consumer. */
    private @Nullable Origin own(Input input, Column derived, Consumer<Input> further) {
        TableName name = input.table();
        if (name == null) {
            return context.origins().byName(new Column(input.column(), derived.kind()));
        }
        List<CatalogFacts.Table> found = context.facts().resolve(name);
        for (CatalogFacts.Table table : found) {
            context.work().spend(table.columns().size());
            for (Column column : table.columns()) {
                if (column.name().equals(input.column())) {
                    inputsOf(name, table, column).forEach(further);
                    return stored(table, column, input.unchanged());
                }
            }
        }
        // An account can be let into a view and not its table. A copy has the type of its original.
        Column unseen = new Column(input.column(), input.unchanged() ? derived.kind() : Column.Kind.OTHER);
        return stored(
                found.isEmpty() ? new CatalogFacts.Table(name, true, List.of(unseen), List.of()) : found.getFirst(),
                unseen,
                input.unchanged());
    }

    private @Nullable Origin stored(CatalogFacts.Table table, Column column, boolean unchanged) {
        if (context.origins().copiesMaskedTerms(table)) {
            return new Origin(table.name(), column.name(), false);
        }
        Origin origin = context.origins().origin(table, column);
        // A row that is passed on keeps its type, by which its fields are masked. Its text does not.
        Origin any = unchanged ? origin : context.either(origin, NestedFields.row(context, table, column));
        return any == null || unchanged ? any : new Origin(any.table(), any.column(), false);
    }

    /** None if an entry opens the column. {@code unmask = ["*"]} does not, since it leaves the closed catalogs closed. */
    private Set<Input> inputsOf(TableName name, CatalogFacts.Table table, Column column) {
        Set<Input> inputs = context.facts().derivation(name).inputsOf(column.name());
        if (inputs.isEmpty()) {
            return inputs;
        }
        List<Glob> entries = context.masking().unmask().stream()
                .filter(entry -> !entry.pattern().equals("*"))
                .toList();
        return new Masking(List.of(), entries).unmasks(List.of(table.name()), column.name()) ? Set.of() : inputs;
    }
}
