package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import java.util.HashSet;
import java.util.Set;

/** What the earlier statements of a call have changed, since the catalog's facts are from before the first. */
final class BatchHistory {
    private final Set<String> altered = new HashSet<>();
    private final Set<String> rebound = new HashSet<>();
    private boolean reshaped;
    private boolean movedHiddenValues;

    void add(Parsed parsed) {
        reshaped |= !(parsed.statement() instanceof Statement.Data || parsed.statement() instanceof Statement.Control);
        boolean into = parsed.mentions().clauses().contains(Mentions.Clause.SELECT_INTO);
        for (TableName table : parsed.mentions().written()) {
            if (parsed.statement() instanceof Statement.Definition definition) {
                boolean rebinds = definition.flags().contains(Statement.Definition.Flag.REBINDS_NAMES);
                (rebinds ? rebound : altered).add(ResultColumn.key(table.name()));
            } else if (into) {
                rebound.add(ResultColumn.key(table.name()));
            }
        }
    }

    /** A table that hides more than its columns' names say can from now on be read under another name. */
    void addMoveOfHiddenValues() {
        movedHiddenValues = true;
    }

    boolean movedHiddenValues() {
        return movedHiddenValues;
    }

    /** Whether columns may have moved, in tables that no statement named too: {@code DROP TYPE t CASCADE} drops some. */
    boolean reshaped() {
        return reshaped;
    }

    boolean changedAnyTable() {
        return !altered.isEmpty() || !rebound.isEmpty();
    }

    boolean changed(TableName table) {
        return altered.contains(ResultColumn.key(table.name())) || rebound(table);
    }

    /** Whether the name is new, gone or given to another table. */
    boolean rebound(TableName table) {
        return rebound.contains(ResultColumn.key(table.name()));
    }
}
