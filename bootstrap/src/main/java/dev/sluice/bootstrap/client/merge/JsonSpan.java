package dev.sluice.bootstrap.client.merge;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/**
 * A JSON value, and where it stands in its text.
 *
 * @param scalar the value of a string, number, boolean or null
 * @param children an array's items, or an object's values
 * @param fields an object's values by name; of two with one name the last, as clients read it
 */
record JsonSpan(
        JsonToken kind, int start, int end, String scalar, List<JsonSpan> children, Map<String, JsonSpan> fields) {
    /** Editors' settings have comments and trailing commas. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    /** Whether there is nothing but spaces and comments. */
    static boolean isEmpty(String text) {
        try (JsonParser parser = parser(text)) {
            return parser.nextToken() == null;
        } catch (JacksonException e) {
            throw malformed(e);
        }
    }

    static JsonSpan parse(String text) {
        try (JsonParser parser = parser(text)) {
            JsonSpan whole = read(parser, parser.nextToken());
            if (parser.nextToken() != null) {
                throw new CannotMerge("more follows the JSON, on line "
                        + parser.currentTokenLocation().getLineNr() + ". Mend it.");
            }
            return whole;
        } catch (JacksonException e) {
            throw malformed(e);
        }
    }

    List<String> scalars() {
        return children.stream().map(JsonSpan::scalar).toList();
    }

    String in(String text) {
        return text.substring(start, end);
    }

    private static JsonParser parser(String text) {
        return FACTORY.createParser(ObjectReadContext.empty(), text.toCharArray());
    }

    private static JsonSpan read(JsonParser parser, JsonToken kind) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        if (!kind.isStructStart()) {
            String scalar = parser.getString();
            int end = kind == JsonToken.VALUE_STRING
                    ? (int) parser.currentLocation().getCharOffset()
                    : start + scalar.length();
            return new JsonSpan(kind, start, end, scalar, List.of(), Map.of());
        }
        List<JsonSpan> children = new ArrayList<>();
        Map<String, JsonSpan> fields = new LinkedHashMap<>();
        for (JsonToken token = parser.nextToken(); !token.isStructEnd(); token = parser.nextToken()) {
            if (token == JsonToken.PROPERTY_NAME) {
                String name = parser.currentName();
                children.add(read(parser, parser.nextToken()));
                fields.put(name, children.getLast());
            } else {
                children.add(read(parser, token));
            }
        }
        return new JsonSpan(kind, start, (int) parser.currentTokenLocation().getCharOffset() + 1, "", children, fields);
    }

    private static CannotMerge malformed(JacksonException e) {
        String line =
                e.getLocation() == null ? "" : " on line " + e.getLocation().getLineNr();
        return new CannotMerge("the JSON has a mistake" + line + ". Mend it.");
    }
}
