package dev.sluice.adapter.mcp;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Truncation;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the arguments of a saved query: its parameters, and the few of its tool's that cannot change what it asks. */
record SavedArguments(SavedQuery saved) {
    private static final Json JSON = new JacksonJson();
    private static final String INTEGER = "-?(0|[1-9][0-9]{0,64})";

    List<Argument> controls() {
        // A query may have a parameter of this name.
        if (saved.tool() == Tool.DB_WRITE_PROD
                && saved.params().stream().noneMatch(param -> param.name().equals(Argument.REASON.label()))) {
            return List.of(Argument.DRY_RUN, Argument.REASON);
        }
        return saved.tool().writes() ? List.of(Argument.DRY_RUN) : List.of(Argument.CURSOR, Argument.EXPORT);
    }

    Request read(@Nullable Value arguments) {
        List<String> controls = controls().stream().map(Argument::label).toList();
        List<String> names = saved.params().stream().map(SavedQuery.Param::name).toList();
        Fields forTool = new Fields();
        Map<String, Value> given = new HashMap<>();
        for (Value.Field field : Arguments.object(arguments).fields()) {
            if (controls.contains(field.name())) {
                forTool.put(field.name(), field.value());
            } else if (names.contains(field.name())) {
                if (given.put(field.name(), field.value()) != null) {
                    throw Code.BAD_ARGUMENT.refusal(field.name() + " is given twice.");
                }
            } else if (!UnknownArguments.mayIgnore(Tool.DB_WRITE, field)) {
                // Any word may be meant as a filter here, so a read is as strict as a write.
                throw Code.BAD_ARGUMENT.refusal(saved.toolName() + " has no argument "
                        + JSON.write(Truncation.cut(Value.of(field.name()), 60)) + ". It takes "
                        + String.join(
                                ", ",
                                Stream.concat(names.stream(), controls.stream()).toList()) + ".");
            }
        }
        List<Value> values = saved.params().stream()
                .map(param -> typed(param, given.getOrDefault(param.name(), Value.NULL)))
                .toList();
        return saved.request(Arguments.read(saved.tool(), forTool.build()), values, JSON);
    }

    /** A scalar of another type is taken if its text has only one meaning, as "7" has. */
    private static Value typed(SavedQuery.Param param, Value value) {
        String text = switch (value) {
            case Value.Text(String given) -> Arguments.wellFormed(param.name(), given);
            case Value.Num(String digits) -> digits;
            case Value.Bool(boolean flag) -> Boolean.toString(flag);
            case Value.Null _ -> throw Code.BAD_ARGUMENT.refusal(param.name() + " is required.");
            case Value.JsonText _, Value.Arr _, Value.Obj _ -> throw wrongType(param);
        };
        String word = text.strip().toLowerCase(Locale.ROOT);
        return switch (param.type()) {
            case STRING -> Value.of(text);
            case INTEGER -> new Value.Num(matching(param, word.replaceFirst("\\.0+$", ""), INTEGER));
            case NUMBER -> new Value.Num(matching(param, word, INTEGER + "(\\.[0-9]{1,64})?(e[+-]?[0-9]{1,3})?"));
            case BOOLEAN -> Value.of(matching(param, word, "true|false").equals("true"));
        };
    }

    private static String matching(SavedQuery.Param param, String word, String form) {
        if (!word.matches(form)) {
            throw wrongType(param);
        }
        return word;
    }

    private static RuntimeException wrongType(SavedQuery.Param param) {
        return Code.BAD_ARGUMENT.refusal(param.name() + " must be "
                + switch (param.type()) {
                    case STRING -> "a string.";
                    case INTEGER -> "a whole number.";
                    case NUMBER -> "a number.";
                    case BOOLEAN -> "true or false.";
                });
    }
}
