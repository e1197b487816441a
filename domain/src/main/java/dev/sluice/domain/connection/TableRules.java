package dev.sluice.domain.connection;

import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.List;

/**
 * Where a call may look. Deny wins, and a non-empty allow list is exclusive.
 *
 * @param schemas empty for all; the first is the default
 * @param dotsQualify whether a pattern with a dot matches {@code schema.table}, as on SQL engines. Elsewhere a dot is
 *     an ordinary character of a name.
 */
public record TableRules(List<String> schemas, List<Glob> allow, List<Glob> deny, boolean dotsQualify) {
    public static final TableRules NONE = new TableRules(List.of(), List.of(), List.of(), false);

    public boolean restrictsAnything() {
        return !schemas.isEmpty() || restrictsTables();
    }

    public boolean restrictsTables() {
        return !allow.isEmpty() || !deny.isEmpty();
    }

    public boolean permitsSchema(String schema) {
        return schemas.isEmpty() || schemas.contains(schema);
    }

    public boolean permits(TableName table) {
        String schema = table.schema();
        return (schema == null || permitsSchema(schema))
                && !matches(deny, table)
                && (allow.isEmpty() || matches(allow, table));
    }

    private boolean matches(List<Glob> patterns, TableName table) {
        for (Glob pattern : patterns) {
            boolean qualified = dotsQualify && pattern.pattern().contains(".");
            if (pattern.matches(qualified ? table.toString() : table.name())) {
                return true;
            }
        }
        return false;
    }
}
