package dev.sluice.application.doctor;

import dev.sluice.application.pipeline.Inspection;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.Look;
import dev.sluice.domain.mask.PersonalNames;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads a few rows, and names the unmasked columns that look like secrets or personal data. No value is kept or shown. */
final class UnmaskedSample {
    private static final int ROWS = 50;
    private static final int KEYS = 500;
    private static final int MOST_TABLES = 500;

    /** Any other key or field may itself be data. */
    private static final Pattern NAME = Pattern.compile("\\p{L}[\\p{L}_-]{0,30}[0-9]?");

    private final ConnectionSpec connection;
    private final Inspection inspection;
    private final Report report;
    private final Map<String, String> findings = new TreeMap<>();
    private final Set<String> secrets = new TreeSet<>();
    private final Set<String> personal = new TreeSet<>();
    private int sampled;
    private int skipped;

    UnmaskedSample(ConnectionSpec connection, Inspection inspection, Report report) {
        this.connection = connection;
        this.inspection = inspection;
        this.report = report;
    }

    /** Takes each table with its unmasked columns, or a document's paths. */
    void ofTables(Map<TableName, List<Column>> tables) {
        tables.forEach((table, columns) -> {
            Map<String, List<String>> values = new HashMap<>();
            rowsOf(table, columns).forEach(row -> collect("", row, values));
            columns.forEach(column -> judge(
                    table.name() + "." + column.name(), table, column, values.getOrDefault(column.name(), List.of())));
        });
        tell("up to " + ROWS + " rows from each of " + Report.count(sampled, "table"));
        if (skipped > 0) {
            report.note(Report.count(skipped, "more table") + " could not be sampled, or came after the first "
                    + MOST_TABLES + ".");
        }
    }

    /** Keys that start alike, as {@code user:7} and {@code user:8} do, count as the rows of one table. */
    void ofKeys() {
        Map<TableName, Value.Obj> keys;
        try {
            keys = report.whileShowing(
                    "Sampling keys", () -> inspection.withCatalog(connection, catalog -> catalog.sampleKeys(KEYS)));
        } catch (Refusal refusal) {
            report.note("No keys could be sampled: " + refusal.getMessage());
            return;
        }
        Map<String, Map<String, List<String>>> families = new HashMap<>();
        keys.forEach((key, fields) -> {
            String start = key.name().split(":", 2)[0];
            if (NAME.matcher(start).matches()) {
                collect(
                        "",
                        fields,
                        families.computeIfAbsent(
                                key.name().contains(":") ? start + ":*" : start, _ -> new HashMap<>()));
            }
        });
        families.forEach((family, fields) -> fields.forEach((field, values) -> {
            if (field.isEmpty() || NAME.matcher(field).matches()) {
                judge(
                        field.isEmpty() ? family : family + "." + field,
                        TableName.of(family),
                        new Column(field, Column.Kind.TEXT),
                        values);
            }
        }));
        tell(Report.count(keys.size(), "key"));
    }

    private List<Value.Obj> rowsOf(TableName table, List<Column> columns) {
        try {
            if (sampled < MOST_TABLES) {
                List<Value.Obj> rows = report.whileShowing(
                        "Sampling rows",
                        () -> inspection.withCatalog(connection, catalog -> catalog.sample(table, columns, ROWS)));
                sampled++;
                return rows;
            }
        } catch (Refusal notPermittedOrTooLarge) {
            // Its message could quote a value, so the table is only counted.
        }
        skipped++;
        return List.of();
    }

    private static void collect(String path, Value value, Map<String, List<String>> values) {
        if (value instanceof Value.Text(String text)) {
            values.computeIfAbsent(path, _ -> new ArrayList<>()).add(text);
        }
        if (value instanceof Value.Arr array) {
            array.items().forEach(item -> collect(path, item, values));
        }
        Trees.fields(value)
                .forEach(field ->
                        collect(path.isEmpty() ? field.name() : path + "." + field.name(), field.value(), values));
    }

    private void judge(String entry, TableName table, Column column, List<String> values) {
        String key = column.name().substring(column.name().lastIndexOf('.') + 1);
        // A person who has opened a column has seen it.
        if (connection.masking().unmasks(List.of(table), column.name())) {
            return;
        }
        Optional<Look> look = Look.of(key, values);
        if (look.isPresent() || PersonalNames.matches(key, column.kind())) {
            findings.put(entry, look.map(Look::label).orElse("personal data, by its name"));
            (look.filter(Look::isSecret).isPresent() ? secrets : personal).add(entry);
        }
    }

    private void tell(String sample) {
        if (findings.isEmpty()) {
            report.ok("Nothing unmasked looks like a secret or personal data, in " + sample + ".");
            return;
        }
        report.note("These are unmasked, and look like secrets or personal data, in " + sample + ":");
        report.detail(findings.entrySet().stream()
                .map(found -> found.getKey() + ": " + found.getValue())
                .toList());
        report.note("To hide them, add these entries to the connection:");
        List<String> lines = new ArrayList<>();
        if (!secrets.isEmpty()) {
            lines.add(setting("mask", secrets));
        }
        if (!personal.isEmpty()) {
            lines.add(setting("pseudonymize", personal));
        }
        report.detail(lines);
    }

    private static String setting(String key, Set<String> entries) {
        return entries.stream()
                .map(entry -> '"' + entry.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                .collect(Collectors.joining(", ", key + " = [", "]"));
    }
}
