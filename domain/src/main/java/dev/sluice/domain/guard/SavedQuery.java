package dev.sluice.domain.guard;

import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A query that the config offers as a tool of its own. A call of it is a call of {@code tool} with this text, so it is
 * judged anew each time, and has no right that the connection lacks.
 */
public record SavedQuery(
        String name,
        String description,
        ConnectionSpec connection,
        Tool tool,
        String query,
        @Nullable String target,
        @Nullable String schema,
        List<Param> params) {
    public static final String PRODUCTION_SUFFIX = "_prod";

    /** Marks a value's place on an engine that has no placeholders. */
    private static final String MARK = "\"?\"";

    public record Param(String name, Type type, @Nullable String description) {}

    /** Only scalars, since an object could bring operators of its own. The labels are JSON Schema's. */
    public enum Type {
        STRING,
        INTEGER,
        NUMBER,
        BOOLEAN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Clients grant permission by name, so production shows in it. */
    public String toolName() {
        return connection.isProduction() ? name + PRODUCTION_SUFFIX : name;
    }

    /** The same query under another policy of its connection. */
    public SavedQuery on(ConnectionSpec other) {
        return new SavedQuery(name, description, other, tool.counterpartFor(other), query, target, schema, params);
    }

    /**
     * Whether it reaches nothing new under that policy. A shorter {@code schemas} can have another first entry, and so lead
     * the same text to tables that {@code saved_only} kept closed.
     */
    public boolean staysWithin(ConnectionSpec other) {
        return !connection.savedOnly()
                || Objects.equals(
                        connection.tables().schemaFor(schema), other.tables().schemaFor(schema));
    }

    /** Whether the two run the same for the same arguments, however they are described. */
    public boolean asksAs(SavedQuery other) {
        return name.equals(other.name)
                && connection.name().equals(other.connection.name())
                && query.equals(other.query)
                && Objects.equals(target, other.target)
                && Objects.equals(schema, other.schema)
                && signature().equals(other.signature());
    }

    private List<String> signature() {
        return params.stream().map(param -> param.name() + " " + param.type()).toList();
    }

    /** Whether the request is one that this query makes. It may have been made before the config changed. */
    public boolean makes(Request request) {
        String text = Objects.requireNonNullElse(request.query(), "");
        return name.equals(request.subject().saved())
                && connection.name().equals(request.connection())
                && Objects.equals(target, request.target())
                && Objects.equals(schema, request.schema())
                && (binds() ? text.equals(query) : new Glob(query.replace(MARK, "*")).matches(text));
    }

    public SavedQuery runningAs(Tool other) {
        return new SavedQuery(name, description, connection, other, query, target, schema, params);
    }

    /**
     * The call with these values, one for each parameter.
     *
     * @param controls gives the cursor, and whether to export or make a dry run
     */
    public Request request(Request controls, List<Value> values, Json json) {
        Request.Subject subject = binds()
                ? new Request.Subject(query, values, target, schema, name)
                : new Request.Subject(filledWith(values, json), List.of(), target, schema, name);
        return new Request(
                tool,
                connection.name(),
                subject,
                controls.reading(),
                controls.writing(),
                Request.Survey.NONE,
                controls.notes());
    }

    private boolean binds() {
        return connection.engine().wording().params() != null;
    }

    private String filledWith(List<Value> values, Json json) {
        String[] pieces = query.split(Pattern.quote(MARK), -1);
        if (pieces.length - 1 != values.size()) {
            throw Code.BAD_ARGUMENT.refusal("The query has " + (pieces.length - 1) + " of " + MARK + " and params has "
                    + values.size() + ". Write " + MARK + ", with its quotes, in the place of each value.");
        }
        boolean searchText = connection.engine().has(Capability.SEARCH_TEXT)
                && !query.strip().startsWith("{");
        StringBuilder text = new StringBuilder(pieces[0]);
        for (int i = 0; i < values.size(); i++) {
            text.append(searchText ? asTerm(values.get(i), json) : asLiteral(params.get(i), values.get(i), json))
                    .append(pieces[i + 1]);
        }
        return text.toString();
    }

    private static String asLiteral(Param param, Value value, Json json) {
        if (value instanceof Value.Text(String text) && text.startsWith("$")) {
            throw Code.BAD_ARGUMENT.refusal(
                    param.name() + " cannot start with $, which would name a field or an operator.");
        }
        // Escaped, these cannot end a string, a comment or a pattern that the mark happens to stand in.
        return json.write(value).replace("'", "\\u0027").replace("/", "\\u002f");
    }

    /** Here a minus means NOT, so {@code customer:(-7)} would find every other customer. */
    private static String asTerm(Value value, Json json) {
        return value instanceof Value.Text(String text)
                ? '"' + text.replaceAll("[\"/\\\\]", "\\\\$0") + '"'
                : json.write(value).replace("-", "\\-");
    }
}
