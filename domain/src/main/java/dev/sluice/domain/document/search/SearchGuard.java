package dev.sluice.domain.document.search;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Judges search bodies. What it cannot classify, it refuses. */
public final class SearchGuard implements Guard {
    private static final String FORM = "target is the index, and query is a search body such as"
            + " {\"query\": {\"match\": {\"title\": \"shoes\"}}}, or query text such as title:shoes AND price:<50.";

    /** A request line, SQL, ES|QL, an array or a body without its braces. As query text each would find the wrong things. */
    private static final Pattern OTHER_FORM = Pattern.compile("(?:GET|POST|PUT|DELETE)\\s++(?:\\S*/)?_[a-z]"
            + "|(?is:SELECT\\s.*\\sFROM\\s|FROM\\s++[^\\s|]++\\s*+\\|)|\\[\\s*+[{\\]\"]|\"\\w++\"\\s*+:");

    private static final Value PLACEHOLDER = Value.of("?");

    private final Json json;

    public SearchGuard(Json json) {
        this.json = json;
    }

    /** The fields of these indices that a search treats as masked, aliases and copies included. */
    public static Set<String> maskedFields(Masking masking, CatalogFacts facts) {
        return new SearchedFields(masking, facts).masked();
    }

    @Override
    public Operation judge(Request request) {
        if (request.tool().writes()) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "Elasticsearch and OpenSearch connections are read-only. Make the change with another client.");
        }
        if (!request.params().isEmpty() || request.schema() != null) {
            throw Code.BAD_ARGUMENT.refusal("Elasticsearch takes no params and no schema: " + FORM);
        }
        String target = request.target();
        if (target == null) {
            throw Code.BAD_ARGUMENT.refusal("target is required: " + FORM + " db_schema lists the indices.");
        }
        return new SearchOperation(
                IndexNames.ofTarget(target),
                body(request.query()),
                request.reading().explain(),
                json);
    }

    @Override
    public Redacted redact(Request request, Masking masking) {
        String query = request.query();
        try {
            return new Redacted(query == null ? null : json.write(blank(body(query))), request.target());
        } catch (Refusal notJson) {
            return new Redacted("?", request.target());
        }
    }

    private Value.Obj body(@Nullable String query) {
        if (query == null || query.isBlank()) {
            return Trees.EMPTY;
        }
        String text = query.strip();
        if (text.startsWith("{") && json.parse(query) instanceof Value.Obj body) {
            return body;
        }
        if (OTHER_FORM.matcher(text).lookingAt()) {
            throw Code.BAD_ARGUMENT.refusal(
                    "query is one JSON object or query text, with no method or path, and no SQL: " + FORM
                            + " To search for these very words, put them in double quotes.");
        }
        return Trees.object("query", Trees.object("query_string", Trees.object("query", Value.of(text))));
    }

    /** Keeps the keys alone. A field may have any name, so no key shows that its value is not data. */
    private static Value blank(Value value) {
        return switch (value) {
            case Value.Obj object -> object.map(field -> blank(field.value()));
            case Value.Arr(List<Value> items) ->
                new Value.Arr(items.stream().map(SearchGuard::blank).distinct().toList());
            case Value.Text _, Value.Num _, Value.JsonText _ -> PLACEHOLDER;
            case Value.Null _, Value.Bool _ -> value;
        };
    }
}
