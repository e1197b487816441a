package dev.sluice.adapter.sql.mysql;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.adapter.sql.catalog.Sql;
import dev.sluice.adapter.sql.catalog.SqlStructure;
import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Triggers and routines on MySQL and MariaDB. information_schema gives a body with its escapes undone, so that
 * {@code 'it''s a secret'} reads {@code 'it's a secret'}, and nobody can tell where a literal ends. SHOW CREATE gives it as typed.
 */
record MySqlPrograms(Queries queries, MySqlCatalog catalog) {
    /** The definer differs between environments, and is no part of what a program does. */
    private static final Pattern ROUTINE_START =
            Pattern.compile("^CREATE (DEFINER=.*?[`\"] )?(?=(AGGREGATE )?(FUNCTION|PROCEDURE) )");

    private static final Pattern TRIGGER_HEAD = Pattern.compile("(?is)^.*?\\bFOR\\s+EACH\\s+ROW\\b\\s*");
    private static final Pattern GRANT = Pattern.compile("^GRANT (.*?) ON (\\*|[`\"](.*?)[`\"])\\.\\* TO ");

    /** Whether information_schema's text of a body may differ from what was typed. */
    static boolean hasLiterals(String body) {
        return body.contains("'") || body.contains("\"");
    }

    /** SHOW CREATE's statement from a trigger's body on, or from a routine's kind and name. */
    static String withoutHead(String kind, String created) {
        return (kind.equalsIgnoreCase("TRIGGER") ? TRIGGER_HEAD : ROUTINE_START)
                .matcher(created)
                .replaceFirst("");
    }

    /** The query for one table or for all, in a view that has its own names for those two columns. */
    Sql about(@Nullable TableName only, String schemaColumn, String tableColumn, Function<Sql, Sql> query) {
        return only == null
                ? catalog.inEachSchema(schemaColumn, query)
                : query.apply(Sql.about(only, schemaColumn + " = ? AND " + tableColumn + " = ?"));
    }

    /** @param cell the one of SHOW CREATE's row that holds the statement */
    Optional<String> asCreated(String kind, TableName name, int cell) {
        return catalog.ifPermitted(
                        Sql.of("SHOW CREATE " + kind + " " + catalog.dialect().quote(name)))
                .flatMap(rows -> rows.stream().findFirst())
                .map(row -> row.optional(cell));
    }

    Sql triggerQuery(@Nullable TableName only) {
        return about(only, "EVENT_OBJECT_SCHEMA", "EVENT_OBJECT_TABLE", chosen -> Sql.fill("""
                SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE, 'trigger', TRIGGER_NAME, ACTION_STATEMENT, 1,
                  CONCAT(ACTION_TIMING, ' ', EVENT_MANIPULATION)
                FROM information_schema.TRIGGERS WHERE %s""", chosen));
    }

    List<Row> triggers(@Nullable TableName only) {
        return triggerQuery(only).rows(queries).stream()
                .map(row -> row.with(4, row.text(6) + " " + triggerBody(row)))
                .toList();
    }

    private String triggerBody(Row trigger) {
        String body = trigger.text(4);
        if (!hasLiterals(body)) {
            return body;
        }
        return asCreated("TRIGGER", new TableName(trigger.text(0), trigger.text(3)), 2)
                .map(sql -> withoutHead("TRIGGER", sql))
                .orElse("");
    }

    List<TableSummary> routineNames() {
        return catalog.inEachSchema("ROUTINE_SCHEMA", covered -> Sql.fill("""
                SELECT ROUTINE_SCHEMA, ROUTINE_NAME, LOWER(ROUTINE_TYPE), NULL AS tuples, NULL AS bytes, ROUTINE_COMMENT
                FROM information_schema.ROUTINES WHERE %s""", covered)).rows(queries).stream()
                .map(SqlStructure::summary)
                .toList();
    }

    List<Row> routines(@Nullable TableName named) {
        List<Row> routines = ofRoutines(named, "ROUTINE", """
                SELECT ROUTINE_SCHEMA, ROUTINE_NAME, LOWER(ROUTINE_TYPE), ROUTINE_COMMENT, NULL AS arguments,
                  CONCAT_WS(', ', CONCAT('returns ', NULLIF(DTD_IDENTIFIER, '')), IF(IS_DETERMINISTIC = 'YES', 'deterministic', NULL),
                    CONCAT('security ', LOWER(SECURITY_TYPE))), ROUTINE_BODY
                FROM information_schema.ROUTINES WHERE %s AND ROUTINE_TYPE IN ('FUNCTION', 'PROCEDURE')""");
        if (routines.isEmpty()) {
            return routines;
        }
        Map<List<String>, String> arguments = ofRoutines(named, "SPECIFIC", """
                SELECT SPECIFIC_SCHEMA, SPECIFIC_NAME, LOWER(ROUTINE_TYPE), NULLIF(PARAMETER_MODE, 'IN'), PARAMETER_NAME,
                  DTD_IDENTIFIER, ORDINAL_POSITION
                FROM information_schema.PARAMETERS WHERE %s AND ORDINAL_POSITION > 0""").stream()
                .sorted(Comparator.comparingInt(row -> Integer.parseInt(row.text(6))))
                .collect(Collectors.groupingBy(
                        MySqlPrograms::identity,
                        Collectors.mapping(
                                row -> (row.text(3) + " " + row.text(4) + " " + row.text(5)).strip(),
                                Collectors.joining(", "))));
        return routines.stream()
                .map(row -> row.with(4, "(" + arguments.getOrDefault(identity(row), "") + ")")
                        .with(6, routineDefinition(row)))
                .toList();
    }

    /** A function and a procedure may share a name. */
    private static List<String> identity(Row routine) {
        return List.of(routine.text(0), routine.text(1), routine.text(2));
    }

    /** Only SQL can be read well enough to take its literals out. */
    private @Nullable String routineDefinition(Row routine) {
        return routine.text(6).equals("SQL")
                ? asCreated(routine.text(2), routine.table(0), 2)
                        .map(sql -> withoutHead(routine.text(2), sql))
                        .orElse(null)
                : null;
    }

    /** @param prefix of the view's columns for a routine's schema and name */
    private List<Row> ofRoutines(@Nullable TableName named, String prefix, String query) {
        Sql name = named == null ? Sql.of("TRUE") : Sql.of(prefix + "_NAME = ?", MySqlCatalog.storable(named.name()));
        Function<Sql, Sql> inSchema = schema -> Sql.fill(query, Sql.fill("%s AND %s", schema, name));
        String schema = named == null ? null : named.schema();
        return (schema == null
                        ? catalog.inEachSchema(prefix + "_SCHEMA", inSchema)
                        : inSchema.apply(Sql.of(prefix + "_SCHEMA = ?", MySqlCatalog.storable(schema))))
                .rows(queries);
    }

    /** information_schema has no rows for what the account holds no privilege on, just as if there were none. SELECT on
     * everything shows routines too.
     */
    Set<String> unseenKinds(List<String> schemas) {
        Set<String> held = new HashSet<>();
        for (String line : queries.texts("SHOW GRANTS")) {
            Matcher grant = GRANT.matcher(line);
            if (grant.find() && covers(grant.group(3), schemas)) {
                Stream.of(grant.group(1).split(", ?"))
                        .forEach(name ->
                                held.add(name.equals("SELECT") && grant.group(3) == null ? "SHOW_ROUTINE" : name));
            }
        }
        if (held.contains("ALL PRIVILEGES")) {
            return Set.of();
        }
        Set<String> unseen = new HashSet<>();
        if (!held.contains("TRIGGER")) {
            unseen.add("trigger");
        }
        if (Stream.of("EXECUTE", "ALTER ROUTINE", "CREATE ROUTINE", "SHOW_ROUTINE")
                .noneMatch(held::contains)) {
            unseen.addAll(List.of("function", "procedure"));
        }
        return unseen;
    }

    /** @param databases a grant's pattern; null for all */
    private static boolean covers(@Nullable String databases, List<String> schemas) {
        return databases == null
                || schemas.stream()
                        .allMatch(new Glob(databases.replace("\\", "").replace('%', '*'))::matches);
    }
}
