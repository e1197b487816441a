package dev.sluice.domain.connection;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a call may look. Deny wins, and a non-empty allow list is exclusive.
 *
 * @param schemas empty for all; the first is the default
 * @param trusted the views that stay open though they read a denied table
 * @param dotsQualify whether a pattern with a dot matches {@code schema.table}, as on SQL engines. Elsewhere a dot is
 *     an ordinary character of a name.
 */
public record TableRules(
        List<String> schemas,
        List<Glob> allow,
        List<Glob> deny,
        List<Glob> trusted,
        boolean dotsQualify,
        TableAccess access) {
    public static final TableRules NONE = new TableRules(List.of(), List.of(), List.of(), false);

    public TableRules(List<String> schemas, List<Glob> allow, List<Glob> deny, boolean dotsQualify) {
        this(schemas, allow, deny, List.of(), dotsQualify, TableAccess.NONE);
    }

    /**
     * Opens only what both open. Two patterns that merely overlap, as {@code order*} and {@code *_2024} do, leave nothing.
     *
     * @param permissions those that the connection is left with
     */
    TableRules and(TableRules newer, Set<Permission> permissions) {
        List<String> bothSchemas = schemas.isEmpty()
                ? newer.schemas
                : schemas.stream().filter(newer::permitsSchema).toList();
        List<Glob> bothAllow = allow.isEmpty() || newer.allow.isEmpty()
                ? Glob.inEither(newer.allow, allow)
                : Glob.inBoth(newer.allow, allow, (wide, narrow) -> covers(wide, narrow, dotsQualify));
        // An empty list would open everything.
        boolean nothingLeft =
                (bothSchemas.isEmpty() && !schemas.isEmpty()) || (bothAllow.isEmpty() && !allow.isEmpty());
        return new TableRules(
                bothSchemas.isEmpty() ? schemas : bothSchemas,
                bothAllow,
                nothingLeft ? List.of(new Glob("*")) : Glob.inEither(newer.deny, deny),
                nothingLeft ? List.of() : Glob.inBoth(newer.trusted, trusted),
                dotsQualify,
                access.and(newer.access, permissions));
    }

    /** Whether any table is closed. One that {@link #access} narrows is still open. */
    public boolean restrictsAnything() {
        return !schemas.isEmpty() || restrictsTables();
    }

    public boolean restrictsTables() {
        return !allow.isEmpty() || !deny.isEmpty();
    }

    /** The call's schema, else the connection's first; null for the database's default. */
    public @Nullable String schemaFor(@Nullable String asked) {
        return asked != null || schemas.isEmpty() ? asked : schemas.getFirst();
    }

    public boolean permitsSchema(String schema) {
        return schemas.isEmpty() || schemas.contains(schema);
    }

    public boolean permits(TableName table) {
        return permits(table, List.of());
    }

    /** A table that shares rows with others is denied if any of them is. */
    public boolean permits(TableName table, List<TableName> relatives) {
        String schema = table.schema();
        return (schema == null || permitsSchema(schema))
                && !denies(table, relatives)
                && (allow.isEmpty() || matches(allow, table));
    }

    public boolean denies(TableName table, List<TableName> relatives) {
        return matches(deny, table) || relatives.stream().anyMatch(relative -> matches(deny, relative));
    }

    public boolean trusts(TableName view) {
        return matches(trusted, view);
    }

    public Refusal viewRefusal(TableName view) {
        return Code.TABLE_DENIED.refusal(
                view + " reads a table that is closed on this connection. Leave it out; db_schema lists what is open."
                        + " If it shows nothing that it should not, a person can add trusted_views = [\"" + view.name()
                        + "\"] to the connection.");
    }

    public Refusal schemaRefusal(String schema) {
        return Code.TABLE_DENIED.refusal("Schema " + schema + " is outside this connection's schemas. Use one of: "
                + String.join(", ", schemas) + ".");
    }

    public Refusal tableRefusal(TableName table) {
        return Code.TABLE_DENIED.refusal(
                table + " is closed on this connection. Leave it out; db_schema lists what is open."
                        + " Only a person can open it, in the connection's schemas, allow_tables or deny_tables.");
    }

    private boolean matches(List<Glob> patterns, TableName table) {
        return patterns.stream().anyMatch(pattern -> matches(pattern, table, dotsQualify));
    }

    static boolean matches(Glob pattern, TableName table, boolean dotsQualify) {
        boolean qualified = dotsQualify && pattern.pattern().contains(".");
        return pattern.matches(qualified ? table.toString() : table.name());
    }

    /** A pattern that matches another's text, stars and all, matches every name that the other does. */
    static boolean covers(Glob wide, Glob narrow, boolean dotsQualify) {
        return new Glob(inFull(wide, dotsQualify)).matches(inFull(narrow, dotsQualify));
    }

    private static String inFull(Glob pattern, boolean dotsQualify) {
        return dotsQualify && !pattern.pattern().contains(".") ? "*." + pattern : pattern.pattern();
    }
}
