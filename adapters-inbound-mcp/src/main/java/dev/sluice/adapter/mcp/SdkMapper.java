package dev.sluice.adapter.mcp;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.ClientCapabilities;
import io.modelcontextprotocol.modern.McpSchema.ClientCapabilities.Elicitation;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * The JSON mapper that the SDK's stateless server is given. It converts what every session needs, and leaves the rest, such
 * as an approval's form and seal, to the SDK's own. That one binds records with Jackson, which takes about 140 ms to start
 * even from the start-up cache: over a third of a launch.
 */
final class SdkMapper implements McpJsonMapper {
    /** A finished result, less the members that the SDK adds. */
    record Complete(Value.Obj members) implements McpSchema.Result {
        @Override
        public String resultType() {
            return "complete";
        }

        @Override
        public Map<String, Object> meta() {
            return Map.of();
        }
    }

    private static final class Binding {
        static final JsonMapper JACKSON = new JsonMapper();
        static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JACKSON);
    }

    /** A value as the maps and strings that the SDK reads. It reads no number, so those are left as they are. */
    static @Nullable Object toSdk(Value value) {
        return switch (value) {
            case Value.Obj(List<Value.Field> fields) -> {
                Map<String, @Nullable Object> members = new LinkedHashMap<>();
                fields.forEach(field -> members.put(field.name(), toSdk(field.value())));
                yield members;
            }
            case Value.Arr(List<Value> items) ->
                items.stream().<@Nullable Object>map(SdkMapper::toSdk).toList();
            case Value.Text(String text) -> text;
            case Value.Bool(boolean flag) -> flag;
            case Value.Null _ -> null;
            case Value.Num _, Value.JsonText _ -> value;
        };
    }

    static Value fromSdk(Object bound) {
        return switch (bound) {
            case Value value -> value;
            case String text -> Value.of(text);
            case McpSchema.Implementation server ->
                new Fields()
                        .put("name", server.name())
                        .put("version", server.version())
                        .build();
            case Map<?, ?> members -> {
                Fields fields = new Fields();
                members.forEach((name, member) -> fields.put((String) name, fromSdk(member)));
                yield fields.build();
            }
            default -> new JacksonJson().parse(Binding.JACKSON.writeValueAsString(bound));
        };
    }

    /** The SDK answers an exception from here with "is malformed". */
    @Override
    public <T> T convertValue(Object value, Class<T> type) {
        if (type != ClientCapabilities.class && type != McpSchema.Implementation.class) {
            return Binding.MAPPER.convertValue(value, type);
        }
        if (!(value instanceof Map<?, ?> members)) {
            throw new IllegalArgumentException("Not an object");
        }
        // Nothing depends on who the client says it is.
        return type.cast(
                type == ClientCapabilities.class
                        ? capabilities(members)
                        : McpSchema.Implementation.builder("client", "unknown").build());
    }

    @Override
    @SuppressWarnings("unchecked") // The interface gives no class to check against. The SDK asks for a result as a map.
    public <T> T convertValue(Object value, TypeRef<T> type) {
        return switch (value) {
            case Complete result -> (T) members(result.members(), result);
            case McpSchema.DiscoverResult result -> (T) members(discovery(result), result);
            default -> Binding.MAPPER.convertValue(value, type);
        };
    }

    /** Sluice asks a client for nothing but forms. */
    private static ClientCapabilities capabilities(Map<?, ?> offered) {
        Elicitation elicitation = offered.get("elicitation") instanceof Map<?, ?> modes
                ? new Elicitation(
                        modes.get("form") == null ? null : new Elicitation.Form(),
                        modes.get("url") == null ? null : new Elicitation.Url())
                : null;
        return new ClientCapabilities(null, null, null, elicitation, null);
    }

    private static Value.Obj discovery(McpSchema.DiscoverResult result) {
        return uncached()
                .put("supportedVersions", Value.texts(result.supportedVersions()))
                .put("instructions", result.instructions())
                .build();
    }

    /** Starts a result that says that it must not be kept or shared. */
    static Fields uncached() {
        return new Fields().put("ttlMs", 0).put("cacheScope", "private");
    }

    private static Map<String, Object> members(Value.Obj own, McpSchema.Result result) {
        Map<String, Object> members = new LinkedHashMap<>();
        own.fields().forEach(field -> members.put(field.name(), field.value()));
        members.put("resultType", result.resultType());
        return members;
    }

    @Override
    public <T> T readValue(String json, Class<T> type) throws IOException {
        return Binding.MAPPER.readValue(json, type);
    }

    @Override
    public <T> T readValue(byte[] json, Class<T> type) throws IOException {
        return Binding.MAPPER.readValue(json, type);
    }

    @Override
    public <T> T readValue(String json, TypeRef<T> type) throws IOException {
        return Binding.MAPPER.readValue(json, type);
    }

    @Override
    public <T> T readValue(byte[] json, TypeRef<T> type) throws IOException {
        return Binding.MAPPER.readValue(json, type);
    }

    @Override
    public String writeValueAsString(Object value) throws IOException {
        return Binding.MAPPER.writeValueAsString(value);
    }

    @Override
    public byte[] writeValueAsBytes(Object value) throws IOException {
        return Binding.MAPPER.writeValueAsBytes(value);
    }
}
