package dev.sluice.adapter.web.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.application.port.in.ProposedWrite;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Visible;
import java.net.URLEncoder;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Wording that several pages share. */
final class Phrases {
    private static final Json JSON = new JacksonJson();
    private static final int HEADLINE_EFFECTS = 3;

    private Phrases() {}

    /** Escaping keeps markup out. This keeps out the characters that would hide or reorder text. */
    static String shown(@Nullable String text) {
        return text == null ? "" : String.join("\n", Visible.lines(text));
    }

    /** As JSON, so that {@code null} and {@code "null"} differ, and a space at the end can be seen. */
    static String literal(Value value) {
        return Visible.line(JSON.write(value));
    }

    static String inUrl(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    static String number(long number) {
        return String.format(Locale.ENGLISH, "%,d", number);
    }

    static String count(long number, String unit) {
        return number(number) + " " + unit + (number == 1 ? "" : "s");
    }

    /** Such as "Delete 1 row from customers; delete 12 rows from orders by cascade". */
    static String headline(ProposedWrite write) {
        if (write.effects().isEmpty()) {
            return "A write on " + write.connection();
        }
        int more = write.effects().size() - HEADLINE_EFFECTS;
        String effects = write.effects().stream().limit(HEADLINE_EFFECTS).collect(Collectors.joining("; "))
                + (more > 0 ? "; and " + count(more, "more effect") : "");
        return write.kind() == ProposedWrite.Kind.UNDO ? "Undo: " + effects : capitalized(effects);
    }

    static String capitalized(String text) {
        return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
    }
}
