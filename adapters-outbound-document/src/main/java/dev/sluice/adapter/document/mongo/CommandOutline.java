package dev.sluice.adapter.document.mongo;

import static dev.sluice.adapter.document.mongo.MongoReports.part;
import static dev.sluice.adapter.document.mongo.MongoReports.text;

import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bson.BsonArray;
import org.bson.BsonDocument;
import org.bson.BsonValue;

/** Another client's command as its name, filter and sort, with {@code ?} for each value. No document or update is shown. */
final class CommandOutline {
    /** A key may be data, as in a map by e-mail address or by id. */
    private static final Pattern PLAIN_NAME = Pattern.compile("[$A-Za-z_][A-Za-z_]{0,40}[0-9]{0,2}");

    private static final Set<String> LOGICAL = Set.of("$and", "$or", "$nor");

    private CommandOutline() {}

    /** @param operation from the profiler or from {@code $currentOp} */
    static String of(BsonDocument operation) {
        BsonDocument command = Stream.of(
                        part(operation, "originatingCommand"),
                        part(part(operation, "cursor"), "originatingCommand"),
                        part(operation, "command"))
                .filter(candidate -> !candidate.isEmpty())
                .findFirst()
                .orElseGet(BsonDocument::new);
        StringJoiner outline = new StringJoiner(" ");
        // One statement of an update or a delete has only q and u.
        outline.add(
                command.isEmpty() || command.containsKey("q") ? text(operation, "op") : name(command.getFirstKey()));
        for (String key : List.of("filter", "query", "q")) {
            if (command.isDocument(key)) {
                outline.add(conditions(command.getDocument(key)));
            }
        }
        if (command.isDocument("sort")) {
            outline.add("sort " + conditions(command.getDocument("sort")));
        }
        if (command.isArray("pipeline")) {
            addStages(command.getArray("pipeline"), outline);
        }
        return outline.toString();
    }

    /** Only the first filter is spelt out, since a later one may be on a closed collection that was joined. */
    private static void addStages(BsonArray stages, StringJoiner outline) {
        for (int i = 0; i < stages.size(); i++) {
            if (stages.get(i) instanceof BsonDocument stage && !stage.isEmpty()) {
                outline.add(name(stage.getFirstKey()));
                if (i == 0 && stage.isDocument("$match")) {
                    outline.add(conditions(stage.getDocument("$match")));
                }
            }
        }
    }

    private static String conditions(BsonDocument filter) {
        return filter.entrySet().stream()
                .map(condition -> path(condition.getKey()) + ": " + condition(condition.getKey(), condition.getValue()))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    private static String condition(String key, BsonValue value) {
        if (LOGICAL.contains(key) && value instanceof BsonArray branches) {
            return branches.stream()
                    .map(branch -> branch instanceof BsonDocument filter ? conditions(filter) : "?")
                    .distinct()
                    .collect(Collectors.joining(", ", "[", "]"));
        }
        return value instanceof BsonDocument operators
                        && operators.keySet().stream().allMatch(name -> name.startsWith("$"))
                ? conditions(operators)
                : "?";
    }

    static boolean isPlain(String path) {
        return path(path).equals(path);
    }

    private static String path(String path) {
        return Stream.of(path.split("\\.", -1)).map(CommandOutline::name).collect(Collectors.joining("."));
    }

    private static String name(String name) {
        return PLAIN_NAME.matcher(name).matches() ? name : "?";
    }
}
