package dev.sluice.bootstrap.client.merge;

import dev.sluice.bootstrap.config.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/**
 * Sets keys in a TOML file by changing its lines, so that comments, order and layout stay. TOML has several ways to write
 * one table, so this tries an edit for each, and keeps the first after which the file parses and only that key differs.
 */
final class TomlMerge {
    private final List<Merged.Difference> differences = new ArrayList<>();
    private List<String> lines;
    private TomlTable parsed;

    private TomlMerge(String old) {
        TomlParseResult result = Toml.parse(old);
        if (result.hasErrors()) {
            throw new CannotMerge("the TOML has a mistake on line "
                    + result.errors().getFirst().position().line() + ". Mend it.");
        }
        this.lines = old.lines().toList();
        this.parsed = result;
    }

    /** The wanted text holds strings and lists of strings. */
    static Merged merge(String old, String wanted) {
        TomlMerge merge = new TomlMerge(old);
        TomlTable want = Toml.parse(wanted);
        String appended = old.isBlank() ? wanted + "\n" : old.stripTrailing() + "\n\n" + wanted + "\n";
        if (!Toml.parse(appended).hasErrors()) {
            return new Merged(appended, List.of(new Merged.Difference("", "", wanted)));
        }
        merge.merge(List.of(), want);
        return new Merged(String.join("\n", merge.lines) + "\n", merge.differences);
    }

    private void merge(List<String> table, TomlTable want) {
        if (valueAt(parsed, table) instanceof TomlTable have) {
            ServerEntry.requireSameKind(Toml.joinKeyPath(table), have.keySet(), want.keySet());
        }
        for (Map.Entry<String, Object> entry : want.entrySet()) {
            List<String> key =
                    Stream.concat(table.stream(), Stream.of(entry.getKey())).toList();
            switch (entry.getValue()) {
                case TomlTable below -> merge(key, below);
                case TomlArray list -> {
                    List<String> old = valueAt(parsed, key) instanceof TomlArray had ? strings(had) : List.of();
                    set(
                            key,
                            Quote.forJson(
                                    entry.getKey().equals(ServerEntry.ARGUMENTS)
                                            ? ServerEntry.renewedArguments(old, strings(list))
                                            : Stream.concat(old.stream(), strings(list).stream())
                                                    .distinct()
                                                    .toList()));
                }
                default -> set(key, written(entry.getValue()));
            }
        }
    }

    private void set(List<String> key, String value) {
        String before = written(valueAt(parsed, key));
        if (before.equals(value)) {
            return;
        }
        lines = (before.isEmpty() ? insertions(key, value) : replacements(key, value))
                .filter(edited -> changesOnly(Toml.parse(String.join("\n", edited)), key, value))
                .findFirst()
                .orElseThrow(() -> new CannotMerge(Toml.joinKeyPath(key)
                        + " cannot be set in the way that its table is written. Remove the entry for sluice."));
        parsed = Toml.parse(String.join("\n", lines));
        differences.add(new Merged.Difference(Toml.joinKeyPath(key), before, value));
    }

    private boolean changesOnly(TomlParseResult edited, List<String> key, String value) {
        return !edited.hasErrors()
                && written(valueAt(edited, key)).equals(value)
                && otherValues(edited, key).equals(otherValues(parsed, key));
    }

    private static Map<List<String>, String> otherValues(TomlTable root, List<String> key) {
        return root.entryPathSet().stream()
                .filter(entry -> !entry.getKey().equals(key))
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> entry.getValue() instanceof TomlArray list
                                ? list.toJson()
                                : entry.getValue().toString()));
    }

    /** The old value may take any number of lines, and may stand between the braces of an inline table. */
    private Stream<List<String>> replacements(List<String> key, String value) {
        int first = positionOf(key).orElseThrow().line() - 1;
        String line = lines.get(first);
        String inPlace = line.replace(written(valueAt(parsed, key)), value);
        String whole = line.substring(0, line.indexOf('=') + 1) + " " + value;
        return Stream.concat(
                Stream.of(spliced(first, first + 1, inPlace)),
                IntStream.rangeClosed(first + 1, lines.size()).mapToObj(end -> spliced(first, end, whole)));
    }

    /** Under the header of the key's table, or in its braces, or under a new header, or as a dotted key further up. */
    private Stream<List<String>> insertions(List<String> key, String value) {
        int last = key.size() - 1;
        String header = "\n[" + Toml.joinKeyPath(key.subList(0, last)) + "]\n";
        return Stream.of(
                        within(key, last, value),
                        Stream.of(spliced(lines.size(), lines.size(), header + pair(key, last, value))),
                        IntStream.range(1, last).boxed().flatMap(up -> within(key, last - up, value)))
                .flatMap(edits -> edits);
    }

    private Stream<List<String>> within(List<String> key, int depth, String value) {
        String pair = pair(key, depth, value);
        return positionOf(key.subList(0, depth)).stream().flatMap(position -> {
            int at = position.line() - 1;
            String line = lines.get(at);
            int inside = line.indexOf('{', position.column() - 1) + 1;
            String comma = line.substring(inside).strip().startsWith("}") ? " " : ",";
            return Stream.of(
                    spliced(at + 1, at + 1, pair),
                    spliced(at, at + 1, line.substring(0, inside) + " " + pair + comma + line.substring(inside)));
        });
    }

    private static String pair(List<String> key, int depth, String value) {
        return Toml.joinKeyPath(key.subList(depth, key.size())) + " = " + value;
    }

    private List<String> spliced(int from, int to, String text) {
        return Stream.of(lines.subList(0, from), text.lines().toList(), lines.subList(to, lines.size()))
                .flatMap(List::stream)
                .toList();
    }

    private Optional<TomlPosition> positionOf(List<String> key) {
        return valueAt(parsed, key) == null ? Optional.empty() : Optional.ofNullable(parsed.inputPositionOf(key));
    }

    private static @Nullable Object valueAt(TomlTable root, List<String> key) {
        Object value = root;
        for (String name : key) {
            value = value instanceof TomlTable table ? table.get(List.of(name)) : null;
        }
        return value;
    }

    /** Empty for a key that is not set. */
    private static String written(@Nullable Object value) {
        if (value instanceof TomlArray list) {
            return Quote.forJson(strings(list));
        }
        return value == null ? "" : Quote.forJson(value.toString());
    }

    private static List<String> strings(TomlArray list) {
        return list.toList().stream().map(Object::toString).toList();
    }
}
