package dev.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A tool's result. */
public record Answer(String text, boolean isError) {
    private static final JsonMapper EXACT = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    /** Parses JSON, keeping every digit. */
    public static JsonNode parse(String json) {
        return EXACT.readTree(json);
    }

    /** A failure's code, or {@code ok}. */
    public String code() {
        return isError ? text.substring(0, text.indexOf(':')) : "ok";
    }

    /** The line that is written for the model. */
    public String headline() {
        return text.lines().findFirst().orElseThrow();
    }

    /** The data. Asking a failure for it fails the test with that failure's text. */
    public JsonNode json() {
        assertThat(isError).as(() -> text).isFalse();
        return parse(text.substring(text.indexOf('\n') + 1));
    }

    /** One key of the data as compact JSON, such as {@code [[1,"a"]]} for {@code rows}. */
    public String json(String key) {
        JsonNode data = json();
        assertThat(data.has(key)).as("%s in %s", key, text).isTrue();
        return data.get(key).toString();
    }

    public @Nullable String nextCursor() {
        return json().path("next_cursor").asString(null);
    }

    /** Asserts that this is a failure with the code, and returns its text. */
    public String refused(String code) {
        assertThat(code()).as(() -> text).isEqualTo(code);
        return text;
    }
}
