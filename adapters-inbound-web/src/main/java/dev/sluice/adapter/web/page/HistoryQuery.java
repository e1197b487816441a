package dev.sluice.adapter.web.page;

import dev.sluice.application.port.in.History;
import dev.sluice.domain.failure.Code;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The history's filters, as its address has them. */
public final class HistoryQuery {
    private static final List<String> KEYS = List.of("period", "user", "connection", "tool", "outcome", "related");

    private final Map<String, String> given = new LinkedHashMap<>();

    /** Reads them from a function that gives each parameter, or nothing but an empty text. */
    public HistoryQuery(UnaryOperator<String> parameters) {
        KEYS.forEach(key -> given.put(key, parameters.apply(key).strip()));
        given.values().removeIf(String::isEmpty);
    }

    public Period period() {
        String key = given.getOrDefault("period", Period.DAY.key());
        return Stream.of(Period.values())
                .filter(period -> period.key().equals(key))
                .findFirst()
                .orElseThrow(() -> Code.BAD_ARGUMENT.refusal("The period must be day, week, month or year."));
    }

    /** A ticket or an undo id. Its calls are shown however old they are. */
    public @Nullable String related() {
        return given.get("related");
    }

    public History.Filter filter(Instant now) {
        return new History.Filter(
                related() == null ? period().start(now) : null,
                null,
                given.get("user"),
                given.get("connection"),
                given.get("tool"),
                given.get("outcome"),
                related());
    }

    String get(String key) {
        return given.getOrDefault(key, "");
    }

    /** The address of these filters, from a place in the trail on. */
    String address(String older) {
        return given.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + Phrases.inUrl(entry.getValue()) + "&")
                .collect(Collectors.joining("", "/history?", "older=" + Phrases.inUrl(older)));
    }
}
