package dev.sluice.domain.sql;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.derived.Definition;
import dev.sluice.domain.sql.derived.Derivations;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Fields;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Answers as one server's catalog would, from masking-catalog.txt, whose head explains its format, and masking.txt's setup. */
final class FixtureCatalog {
    private static final Pattern CREATED = Pattern.compile("(\\S+) (CREATE (?:MATERIALIZED )?(VIEW|TABLE) (\\w+).*)");
    private static final Pattern GENERATED = Pattern.compile("(\\w+) \\S+ GENERATED ALWAYS");

    private final Map<TableName, List<List<String>>> keys = new HashMap<>();
    private final Map<String, List<CatalogFacts.Table>> tables = new HashMap<>();
    private final Map<String, Definition> definitions = new HashMap<>();
    private final Dialect dialect;

    FixtureCatalog(String letter, Dialect dialect) throws IOException {
        this.dialect = dialect;
        List<String> setup = new ArrayList<>(Files.readAllLines(Path.of("src/test/resources/sql/masking.txt")));
        setup.addAll(Files.readAllLines(Path.of("src/test/resources/sql/masking-leeway.txt")));
        for (String line : setup) {
            Matcher created = CREATED.matcher(line);
            if (created.matches()
                    && (created.group(1).equals("*") || created.group(1).contains(letter))) {
                definitions.putIfAbsent(created.group(4), definition(created.group(3), created.group(2)));
            }
        }
        for (String line : Files.readAllLines(Path.of("src/test/resources/sql/masking-catalog.txt"))) {
            List<String> words = List.of(line.split(" ", -1));
            if (words.getFirst().equals("*") || words.getFirst().contains(letter)) {
                words.stream()
                        .filter(word -> word.startsWith("="))
                        .forEach(key ->
                                keys.put(new TableName("public", words.get(1)), List.of(List.of(key.substring(1)))));
                tables.put(words.get(1), read(new TableName("public", words.get(1)), words.subList(2, words.size())));
            }
        }
    }

    private static Definition definition(String kind, String sql) {
        return kind.equals("VIEW")
                ? new Definition.View(sql, null)
                : new Definition.Generated(GENERATED
                        .matcher(sql)
                        .results()
                        .collect(Collectors.toMap(column -> column.group(1), _ -> sql)));
    }

    CatalogFacts facts(Set<TableName> names) {
        return Derivations.follow(names, dialect, this::resolve).withKeys(keys);
    }

    private Derivations.Resolved resolve(Set<TableName> names) {
        Map<TableName, Definition> defined = new HashMap<>();
        Map<TableName, List<CatalogFacts.Table>> found = new HashMap<>();
        for (TableName name : names) {
            defined.compute(name, (_, _) -> definitions.get(name.name()));
            found.put(
                    name,
                    tables.getOrDefault(name.name().toLowerCase(Locale.ROOT).replace(' ', '_'), List.of()));
        }
        return new Derivations.Resolved(new CatalogFacts("public", found), defined);
    }

    /** Columns that {@code *} leaves out come as a second table of the same name. */
    private static List<CatalogFacts.Table> read(TableName name, List<String> words) {
        List<Column> columns = new ArrayList<>();
        List<Column> hidden = new ArrayList<>();
        List<TableName> relatives = new ArrayList<>();
        Fields inside = new Fields();
        for (String word : words) {
            String[] parts = (word + ":TEXT").split(":", -1);
            Column.Kind kind = Column.Kind.valueOf(parts[1]);
            if (word.startsWith("<")) {
                relatives.add(new TableName(name.schema(), word.substring(1)));
            } else if (word.startsWith("+")) {
                hidden.add(new Column(parts[0].substring(1), kind));
            } else if (word.contains(".")) {
                inside.put(parts[0], kind.name());
            } else if (!word.equals("system") && !word.startsWith("=")) {
                columns.add(new Column(parts[0], kind));
            }
        }
        CatalogFacts.Table table =
                new CatalogFacts.Table(name, words.contains("system"), columns, relatives, inside.build());
        return hidden.isEmpty()
                ? List.of(table)
                : List.of(table, new CatalogFacts.Table(name, false, hidden, relatives));
    }
}
