package dev.sluice.application.health;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Check;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.SecretText;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.StoredSql;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Truncation;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keeps closed tables, literals and what looks like a secret out of the rows that checks measure. */
final class HealthRedactor {
    static final String WITHHELD = "(withheld: it may name a closed table)";

    /** Under table rules each row costs a look-up, so only the worst are counted. */
    private static final int MOST_RESOLVED = 100;

    private static final int BRIEF_CHARS = 160;
    private static final int FULL_CHARS = 500;
    /** Servers keep about a thousand bytes of a statement, which may end before its FROM. */
    private static final int SURELY_WHOLE_CHARS = 240;
    /** What stands for a value, or for a list of them in a digest: {@code $1}, {@code ?} or {@code ...}. */
    private static final Pattern STAND_IN = Pattern.compile("(?<![\\w$])\\$[0-9]+|\\?|\\.\\.\\.");

    private final TableRules rules;
    private final boolean speaksSql;
    private final Catalog catalog;
    private final SecretText secrets;
    private final boolean brief;
    private final Map<Names, Boolean> knownOpen = new HashMap<>();

    /** A statement's tables, and the names that may be types. A table is one too, as in {@code NULL::payroll}. */
    private record Names(Set<TableName> tables, Set<TableName> types) {}

    /** @param brief whether to cut statements short, and leave out the sessions that wait */
    HealthRedactor(ConnectionSpec connection, Catalog catalog, boolean brief) {
        this.rules = connection.tables();
        this.speaksSql = connection.engine().speaksSql();
        this.catalog = catalog;
        this.secrets = new SecretText(connection.masking());
        this.brief = brief;
    }

    /** The rows that are about no closed table. */
    List<Value.Obj> open(List<Value.Obj> rows) {
        if (!rules.restrictsAnything()
                || rows.stream().allMatch(row -> tableOf(row).isEmpty())) {
            return rows;
        }
        // A partition, a full-text index or a view is closed with whatever it shares rows with.
        List<Value.Obj> worst = rows.stream()
                .filter(row -> tableOf(row).stream().allMatch(rules::permits))
                .limit(MOST_RESOLVED)
                .toList();
        CatalogFacts facts = catalog.facts(
                worst.stream().flatMap(row -> tableOf(row).stream()).collect(Collectors.toSet()));
        return worst.stream()
                .filter(row -> tableOf(row).stream().allMatch(table -> facts.isOpen(table, rules, null)))
                .toList();
    }

    Value.Obj shown(Value.Obj row) {
        Fields shown = new Fields();
        for (Value.Field field : row.fields()) {
            Value value = field.value();
            shown.put(
                    field.name(),
                    switch (field.name()) {
                        case Check.BLOCKS ->
                            brief ? null : ((Value.Arr) value).map(waiter -> shown((Value.Obj) waiter));
                        case Check.STATEMENT -> Value.of(statement(Objects.requireNonNull(Trees.text(value))));
                        default -> value instanceof Value.Text(String text) ? Value.of(secrets.mask(text)) : value;
                    });
        }
        return shown.build();
    }

    private String statement(String text) {
        String safe = speaksSql ? new StoredSql(catalog.dialect(), text).withoutLiteralsUnderAnyModes() : text;
        if (speaksSql && rules.restrictsAnything() && !namesOnlyOpenTables(safe, text.length())) {
            return WITHHELD;
        }
        return Truncation.cut(secrets.mask(safe).replaceAll("\\s+", " "), brief ? BRIEF_CHARS : FULL_CHARS);
    }

    private boolean namesOnlyOpenTables(String sql, int lengthOnServer) {
        // The guard reads no BEGIN or COMMIT, and one word names no table.
        if (sql.matches("[A-Za-z]+;?")) {
            return true;
        }
        StoredSql stored =
                new StoredSql(catalog.dialect(), STAND_IN.matcher(sql).replaceAll("0"));
        return stored.tablesNamed()
                .filter(tables -> !tables.isEmpty() || lengthOnServer <= SURELY_WHOLE_CHARS)
                .flatMap(tables -> stored.possibleTypes().map(types -> new Names(tables, types)))
                .map(names -> knownOpen.computeIfAbsent(names, this::areOpen))
                .orElse(false);
    }

    /** A table's name that means nothing here may mean a closed table on the other session's search path. */
    private boolean areOpen(Names names) {
        Set<TableName> all = new HashSet<>(names.tables());
        all.addAll(names.types());
        CatalogFacts facts = catalog.facts(all);
        return all.stream()
                .allMatch(name -> facts.resolve(name).isEmpty()
                        ? !names.tables().contains(name)
                        : facts.isOpen(name, rules, null));
    }

    private static Optional<TableName> tableOf(Value.Obj row) {
        return row.get(Check.TABLE) == null ? Optional.empty() : Optional.of(Check.tableOf(row));
    }
}
