package dev.sluice.adapter.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.ExportFormat;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Truncation;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a call's arguments. A slip with only one possible meaning is accepted; anything else is named. */
public final class Arguments {
    private static final Json JSON = new JacksonJson();
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,30}(\\.[0-9]{0,30})?([eE]\\+?[0-9]{1,3})?");
    private static final int LONGEST_NAME = 4_096;
    private static final int LONGEST_REASON = 2_000;
    private static final int NAMED_IN_NOTE = 5;

    private final Map<Argument, Value> given = new EnumMap<>(Argument.class);

    private final List<String> ignored = new ArrayList<>();

    private Arguments(Tool tool, Value.Obj arguments) {
        List<Argument> valid = Argument.of(tool);
        for (Value.Field field : arguments.fields()) {
            Argument argument = named(field.name(), valid);
            if (argument == null) {
                ignore(field, tool, valid);
                continue;
            }
            // Models fill arguments that they do not need with null or "".
            boolean absent = field.value() instanceof Value.Null
                    || (field.value() instanceof Value.Text(String text) && text.isEmpty());
            if (!absent && given.put(argument, field.value()) != null) {
                throw Code.BAD_ARGUMENT.refusal(argument.label() + " is given twice.");
            }
        }
    }

    /**
     * The request that the arguments make.
     *
     * @throws Refusal for an unknown argument that may matter, or a value of the wrong kind
     */
    public static Request read(Tool tool, @Nullable Value arguments) {
        Arguments read = new Arguments(tool, object(arguments));
        return new Request(
                tool,
                read.name(Argument.CONNECTION),
                new Request.Subject(
                        read.query(), read.params(), read.name(Argument.TARGET), read.name(Argument.SCHEMA)),
                new Request.Reading(
                        read.limit(), read.name(Argument.CURSOR), read.flag(Argument.EXPLAIN), read.export()),
                new Request.Writing(read.flag(Argument.DRY_RUN), read.name(Argument.UNDO), read.reason()),
                new Request.Survey(read.name(Argument.SEARCH), read.name(Argument.COMPARE), read.topic()),
                read.notes());
    }

    static Value.Obj object(@Nullable Value arguments) {
        if (arguments != null && !(arguments instanceof Value.Obj || arguments instanceof Value.Null)) {
            throw Code.BAD_ARGUMENT.refusal("arguments must be an object.");
        }
        return arguments instanceof Value.Obj object ? object : new Value.Obj(List.of());
    }

    private static @Nullable Argument named(String name, List<Argument> valid) {
        return valid.stream()
                .filter(argument -> argument.label().equals(name))
                .findFirst()
                .orElse(null);
    }

    private void ignore(Value.Field unknown, Tool tool, List<Argument> valid) {
        if (!UnknownArguments.mayIgnore(tool, unknown)) {
            String names = valid.stream().map(Argument::label).collect(Collectors.joining(", "));
            throw Code.BAD_ARGUMENT.refusal(
                    tool.label() + " has no argument " + JSON.write(Truncation.cut(Value.of(unknown.name()), 60))
                            + ". It takes " + (valid.isEmpty() ? "none" : names) + ".");
        }
        ignored.add(unknown.name());
    }

    private List<String> notes() {
        if (ignored.isEmpty()) {
            return List.of();
        }
        String named = ignored.stream().limit(NAMED_IN_NOTE).collect(Collectors.joining(", "));
        return List.of("Ignored, as this tool has no such argument: " + named
                + (ignored.size() > NAMED_IN_NOTE ? " and " + (ignored.size() - NAMED_IN_NOTE) + " more." : "."));
    }

    private @Nullable String query() {
        Value value = given.get(Argument.QUERY);
        return value instanceof Value.Obj || value instanceof Value.Arr ? JSON.write(value) : text(Argument.QUERY);
    }

    private @Nullable String name(Argument argument) {
        String name = text(argument);
        if (name != null && name.length() > LONGEST_NAME) {
            throw Code.TOO_LARGE.refusal(argument.label() + " is longer than " + LONGEST_NAME + " characters.");
        }
        return name;
    }

    private @Nullable String text(Argument argument) {
        return switch (given.getOrDefault(argument, Value.NULL)) {
            case Value.Null _ -> null;
            case Value.Text(String text) -> wellFormed(argument.label(), text);
            case Value.Num(String digits) -> digits;
            case Value.Bool _, Value.JsonText _, Value.Arr _, Value.Obj _ ->
                throw Code.BAD_ARGUMENT.refusal(argument.label() + " must be a string.");
        };
    }

    /** It changes nothing that runs, so no form of it is worth a refusal. */
    private @Nullable String reason() {
        Value value = given.get(Argument.REASON);
        return value == null
                ? null
                : Truncation.cut(value instanceof Value.Text(String text) ? text : JSON.write(value), LONGEST_REASON);
    }

    private @Nullable Topic topic() {
        String label = text(Argument.TOPIC);
        return label == null ? null : Topic.labelled(label);
    }

    private @Nullable ExportFormat export() {
        Value value = given.getOrDefault(Argument.EXPORT, Value.of(false));
        if (value.equals(Value.of(false))) {
            return null;
        }
        if (flag(Argument.EXPLAIN) || given.containsKey(Argument.CURSOR)) {
            throw Code.BAD_ARGUMENT.refusal("export writes the whole result, so it takes neither explain nor cursor.");
        }
        return ExportFormat.labelled(value instanceof Value.Text(String label) ? label : "");
    }

    private List<Value> params() {
        Value value = given.getOrDefault(Argument.PARAMS, new Value.Arr(List.of()));
        if (value instanceof Value.Text(String text) && text.stripLeading().startsWith("[")) {
            value = JSON.parse(text);
        }
        if (value instanceof Value.Obj) {
            throw Code.BAD_ARGUMENT.refusal("params must be an array, in the order of the placeholders.");
        }
        List<Value> params = value instanceof Value.Arr(List<Value> items) ? items : List.of(value);
        for (Value param : params) {
            if (param instanceof Value.Text(String text)) {
                wellFormed(Argument.PARAMS.label(), text);
            }
        }
        return params;
    }

    private @Nullable Integer limit() {
        Value value = given.get(Argument.LIMIT);
        if (value == null) {
            return null;
        }
        String digits = value instanceof Value.Text(String text) ? text.strip() : JSON.write(value);
        double number = NUMBER.matcher(digits).matches() ? Double.parseDouble(digits) : 0;
        if (number < 1 || number != Math.rint(number)) {
            throw Code.BAD_ARGUMENT.refusal("limit must be a whole number, 1 or more.");
        }
        return (int) number;
    }

    private boolean flag(Argument argument) {
        return switch (given.getOrDefault(argument, Value.of(false))) {
            case Value.Bool(boolean flag) -> flag;
            case Value.Text(String text) when text.equalsIgnoreCase("true") -> true;
            case Value.Text(String text) when text.equalsIgnoreCase("false") -> false;
            default -> throw Code.BAD_ARGUMENT.refusal(argument.label() + " must be true or false.");
        };
    }

    /** Encoding would turn half a surrogate pair into "?", and the database would not get the text that was judged. */
    static String wellFormed(String argument, String text) {
        if (!new String(text.getBytes(UTF_8), UTF_8).equals(text)) {
            throw Code.BAD_ARGUMENT.refusal(argument + " holds half of a surrogate pair, which is not text.");
        }
        return text;
    }
}
